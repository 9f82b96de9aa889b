#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "core/data/types.h"

namespace sounder {

enum class Role : std::uint8_t { x, y, z, time, band, other };

std::string_view role_name(Role role);
std::optional<Role> parse_role(std::string_view name);

/// A dimension with its coordinate. Its name is unique in a data set, whose fields share it.
struct Axis {
  std::string name;
  Index size = 0;
  Role role = Role::other;
  std::string long_name;
  std::string units;
  /// The coordinate of each index, in stored order and in `units`. Empty: the index itself.
  std::vector<double> values;
  /// `size + 1` cell boundaries in stored order, if the file gives them.
  std::vector<double> bounds;
  /// The coordinate's working type.
  Precision precision = Precision::f64;
  /// Larger values are drawn lower: depth, pressure, the rows of an image.
  bool points_down = false;
  /// A name for each index, or none: ISO 8601 dates on a time axis, else band names.
  std::vector<std::string> labels;
  /// The attributes of the coordinate variable, such as `calendar`.
  std::vector<Attribute> attributes;
  /// The indices of bad bands, ascending. Every variable is missing there.
  std::vector<Index> bad;
  /// Each band's full width at half maximum, in `units`, if the file gives it.
  std::vector<double> widths;
  /// The axis counts the cells of a mesh, or the faces of a cubed sphere. Its role is `other`.
  bool is_mesh = false;

  double value(Index i) const { return values.empty() ? static_cast<double>(i) : values[i]; }
  /// An index as people know it: "1981-07-01", "150 m".
  std::string label(Index i) const;
  /// Whether the values strictly rise or strictly fall.
  bool is_monotonic() const;
  /// The boundary before cell `i`, 0 to `size`: from `bounds`, else midway between coordinates.
  double edge(Index i) const;
  /// The index whose coordinate is nearest.
  Index nearest(double coordinate) const;
};

using AxisPtr = std::shared_ptr<const Axis>;

/// "long name (units)", with `name` standing in for a missing long name.
std::string caption(std::string_view name, std::string_view long_name, std::string_view units);

}  // namespace sounder
