// Centred differences, over the distance between the two neighbours.

#include "core/compute/arrays/steps.h"
#include "core/data/broadcast.h"
#include "core/data/units.h"
#include "core/geo/axis_cells.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/lang/arithmetic.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

Expr precise(const FieldPtr& field) {
  return retyped(load(field), Precision::f64, Node::Firmness::value);
}

/// Whether the first and the last column of a curvilinear grid are neighbours.
bool closes_round(const Geometry& geometry, const Grid& grid, std::size_t x) {
  Box row;
  for (const AxisPtr& axis : grid.axes) row.push_back({axis->size / 2, 1});
  const auto place = [&](Index i) {
    row[x].begin = i;
    return to_vector({read_broadcast(*geometry.longitude, grid, row)[0],
                      read_broadcast(*geometry.latitude, grid, row)[0]});
  };
  const Index size = grid.axes[x]->size;
  return size > 3 && length(place(size - 1) - place(0)) < 1.5 * length(place(1) - place(0));
}

class Spacing {
 public:
  Spacing(const Array& array, const std::string& axis)
      : grid_(array.cells.grid),
        axis_(grid_.axes[array.position(axis)]),
        range_(array.range(axis)) {
    if (array.values->main_field) info_ = array.values->main_field->info();
    if (axis_->role != Role::x || range_.count < axis_->size) return;
    if (is_longitude(*axis_)) {
      std::vector<AxisCell> cells = longitude_cells(*axis_);
      wraps_ = close_seam(cells);
    } else if (is_curvilinear()) {
      wraps_ = closes_round(info_.geometry, grid_, array.position(axis));
    }
  }

  bool wraps() const { return wraps_; }

  Expr distance() const {
    Expr step = across(precise(coordinate_field(axis_)));
    const std::optional<double> metres = in_metres(axis_->units);
    if (is_latitude(*axis_)) return step * (kEarthRadius * kDegree);
    if (is_longitude(*axis_)) return along_parallel(step);
    if (axis_->role == Role::z && lies_here(info_.geometry.depth)) {
      return across(precise(info_.geometry.depth));
    }
    if (metres && is_geographic(info_)) return step * *metres;
    if (axis_->role > Role::y || !is_curvilinear()) return step;
    return chord() *
           (axis_->value(0) > axis_->value(axis_->size - 1) ? -kEarthRadius : kEarthRadius);
  }

 private:
  bool lies_here(const FieldPtr& field) const {
    return field && field->grid().position(axis_->name);
  }
  bool is_curvilinear() const {
    return lies_here(info_.geometry.longitude) && lies_here(info_.geometry.latitude);
  }

  Expr across(const Expr& position) const {
    return difference_along({position, cells_of({position}, {{axis_->name, range_}})}, axis_->name,
                            wraps_);
  }

  /// At the equator if there is no latitude; and missing at the poles.
  Expr along_parallel(const Expr& degrees) const {
    Expr metres = (degrees - unary(Op::round, degrees / 360) * 360) * (kEarthRadius * kDegree);
    const AxisPtr y = grid_.find(Role::y);
    if (!y || !is_latitude(*y)) return metres;
    const Expr latitude = precise(coordinate_field(y));
    return only_where(is_less(unary(Op::abs, latitude), constant(90)),
                      metres * unary(Op::cos, latitude * kDegree));
  }

  /// On the unit sphere.
  Expr chord() const {
    const Expr longitude = precise(info_.geometry.longitude) * kDegree;
    const Expr latitude = precise(info_.geometry.latitude) * kDegree;
    const Expr radius = unary(Op::cos, latitude);
    Expr squares = constant(0);
    for (const Expr& part : {radius * unary(Op::cos, longitude), radius * unary(Op::sin, longitude),
                             unary(Op::sin, latitude)}) {
      const Expr step = across(part);
      squares = squares + step * step;
    }
    return unary(Op::sqrt, squares);
  }

  Grid grid_;
  AxisPtr axis_;
  Range range_;
  FieldInfo info_;
  bool wraps_ = false;
};

}  // namespace

Expr derivative_along(const Array& array, const std::string& axis) {
  const Spacing spacing(array, axis);
  // The result keeps the field's working type.
  const Expr distance = retyped(stored(spacing.distance()), Precision::f64, Node::Firmness::number);
  return where_present(difference_along(array, axis, spacing.wraps()) / distance, array.values);
}

}  // namespace sounder
