#pragma once

#include <functional>
#include <span>

#include "core/data/field.h"

namespace sounder {

/// What one file, or several that belong together, holds.
struct Dataset {
  std::vector<std::string> paths;
  std::vector<AxisPtr> axes;
  /// The data variables, in the file's order.
  std::vector<FieldPtr> variables;
  /// Known by name but not offered as data: 2-D latitudes, cell bounds, grid metrics.
  std::vector<FieldPtr> auxiliary;
  /// An image cube, also among `variables`, whose planes along its first axis are b1, b2…
  FieldPtr cube;
  /// The cube's bands that make a good first picture, from 0: red, green and blue; one; or none.
  std::vector<Index> default_bands;
  std::vector<Attribute> attributes;
  /// What was assumed or skipped in reading, as sentences for the user.
  std::vector<std::string> notices;
  /// The notices that concern one variable or axis only, each under that one's name.
  std::vector<Attribute> notice_subjects;

  // For a document's data set, which holds those of all its inputs and the derived fields.
  /// The inputs' names. The fields and axes of all but the first start with one and a dot.
  std::vector<std::string> inputs;
  /// Further names of axes that several inputs share.
  std::map<std::string, std::string, std::less<>> aliases;
  /// 1 where each selection holds. Only expressions know them, and only where nothing else has the
  /// name.
  std::vector<FieldPtr> selections;
  /// By its name, what gives each on another grid; or null, if it has no meaning there.
  using OnGrid = std::function<FieldPtr(const Grid&, const Dataset&)>;
  std::map<std::string, OnGrid> selections_elsewhere;
  /// Equal for data sets that differ in their selections alone.
  std::uint64_t edition = 0;

  /// A variable, an auxiliary field, a band or an axis's coordinate; or null.
  FieldPtr find(std::string_view name) const;
  AxisPtr find_axis(std::string_view name) const;
  /// The added input that a field or an axis of that name belongs to; "" for the first input's, and
  /// for derived fields.
  std::string_view input_of(std::string_view name) const;
  /// With only the variables of one input, which is named as `input_of` does.
  Dataset part(std::string_view input) const;
  /// x, y, z or time, if the field holds some variable's longitudes, latitudes, depths or dates.
  std::optional<Role> position_role(const Field& field) const;
  /// Every name that `find` knows.
  std::vector<std::string> names() const;
  /// Adds a notice that concerns only the variable or axis of that name.
  void tell(const std::string& subject, const std::string& notice);
};

using DatasetPtr = std::shared_ptr<const Dataset>;

/// The general notices, and those about the variables that `text` names and about their axes and
/// geometry. A text that names no variable stands for the first.
std::vector<std::string> notices_for(const Dataset& dataset, std::string_view text);

/// Why the scope can't be had of the data set, or "".
std::string fault_of(const Scope& scope, const Dataset& data);

/// Whether two axes of one name have the same coordinates too.
bool is_same(const Axis& a, const Axis& b);

/// "b1" for index 0.
std::string band_name(Index index);

/// The attribute that marks a band axis whose labels are also names in the field language.
constexpr const char* kNamedBy = "bands_named_by";
/// Such as Landsat's "SR_B4", which is b3 where band 1 is absent; or none.
std::span<const std::string> own_band_names(const Axis& bands);

}  // namespace sounder
