#pragma once

#include <cmath>
#include <functional>

#include "core/base/digest.h"
#include "core/data/field.h"
#include "core/geo/axis_cells.h"

namespace sounder {

/// One factor of a cell's area or volume.
struct Factor {
  /// It has only the axes that the factor varies along, in any order.
  FieldPtr field;
  double scale = 1;
  /// Equal only for factors with equal values.
  Digest identity;
};

/// A field, times `scale`.
Factor field_factor(const FieldPtr& field, double scale = 1);
/// A field of lengths, areas or volumes (`power` 1, 2 or 3), in metres. Throws DataError.
Factor measure_factor(const FieldPtr& field, int power);
/// A factor along `axis`: `size(low, high)` of each of `cells`, which are those of `axis`; `others`
/// at the other indices.
Factor axis_factor(const AxisPtr& axis, const std::vector<AxisCell>& cells,
                   const std::function<double(double, double)>& size, double others = NAN);
/// The widths in metres of the cells of an axis of lengths. Throws DataError.
Factor width_factor(const AxisPtr& axis);
/// Values on `grid` that are computed for each box that is read.
Factor box_factor(const Grid& grid, Digest identity,
                  std::function<std::vector<double>(const Box&)> compute);
/// Values on `grid` that are computed together, on first use.
Factor cached_factor(const Grid& grid, Digest identity,
                     std::function<std::vector<double>()> compute);
/// A factor on `grid` that is `layer(i)` at index i of `along`, one of its axes.
Factor stacked_factor(const Grid& grid, const AxisPtr& along, Digest identity,
                      std::function<Factor(Index)> layer);

/// What a field of cell sizes measures. `once` is a weight of 1, or of 0 for a cell that repeats
/// another's place.
enum class Measure : std::uint8_t { area, volume, depth, thickness, once };

/// The product of `factors`, as a field on their axes in the order that `grid` has them.
FieldPtr product_field(FieldInfo info, const Grid& grid, const std::vector<Factor>& factors,
                       Measure measure);
/// What a field that `product_field` made measures; none for any other.
std::optional<Measure> measure_of(const Field& field);

/// What one of the `units` of `name` is in metres to that power. Throws DataError.
double metres_in(std::string_view name, std::string_view units, int power);
/// Throws DataError unless the axis tells how wide its cells are.
void require_widths(const Axis& axis);

}  // namespace sounder
