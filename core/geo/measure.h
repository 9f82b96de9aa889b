#pragma once

#include <functional>

#include "core/base/digest.h"
#include "core/data/field.h"
#include "core/geo/axis_cells.h"

namespace sounder {

/// One factor of a cell's area or volume.
struct Factor {
  /// Those that it varies along, in any order.
  std::vector<AxisPtr> axes;
  /// Equal only for factors with equal values.
  Digest identity;
  /// Its values at the cells of a box, on a grid that has all of `axes`. Any thread.
  std::function<std::vector<double>(const Grid&, const Box&)> read;
};

/// A field, times `scale`.
Factor field_factor(const FieldPtr& field, double scale = 1);
/// `size(low, high)` of each of `cells`, which are those of `axis`.
Factor axis_factor(const AxisPtr& axis, const std::vector<AxisCell>& cells,
                   const std::function<double(double, double)>& size);

/// The product of `factors`, as a field on their axes in the order that `grid` has them.
FieldPtr product_field(FieldInfo info, const Grid& grid, std::vector<Factor> factors);

}  // namespace sounder
