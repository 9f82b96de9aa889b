#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

/// How much each cell counts in a sum over some axes.
struct TrueWeight {
  /// Null if all count alike. It may need resolving.
  Expr weight;
  /// Such as "m3" or "m2 s"; "1" if no axis has a size, and "" if the units are unknown.
  std::string units = "1";
  /// What it is in space: "volume", "area", "length" or "".
  std::string measure;
};

/// An average needs only proportions, and so can do without units, or without sizes. Along x or y
/// alone it goes by areas, where an integral goes by lengths.
enum class Weighing : std::uint8_t { average, integral };

/// The length, area, thickness and duration of the cells of `values` along those axes. Throws
/// UsageError if nothing tells them.
TrueWeight true_weight(const Expr& values, const std::vector<std::string>& axes, Weighing use);

/// The names of the axes of `values` along which its cells' places differ.
std::vector<std::string> axes_in_space(const Expr& values);

/// `values`, whose geometry is that of a field of `data` if it is made of coordinates alone.
Expr with_geometry(const Expr& values, const Dataset& data);

/// A number for each index of an axis.
Expr along_axis(const AxisPtr& axis, const std::vector<double>& numbers);

}  // namespace sounder
