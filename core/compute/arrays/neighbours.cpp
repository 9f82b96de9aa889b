#include "core/compute/arrays/neighbours.h"

#include <algorithm>
#include <numeric>

#include "core/data/units.h"
#include "core/geo/axis_cells.h"
#include "core/geo/crs.h"
#include "core/geo/degrees.h"
#include "core/geo/sphere.h"
#include "core/geo/vertical.h"
#include "core/lang/arithmetic.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

/// A row of a grid goes round the globe if the grid does.
Index period_along(const Array& array, const AxisPtr& x, const Ground& own) {
  if (own.is_on_earth()) return own.period();
  if (is_longitude(*x)) {
    const auto equator = std::make_shared<Axis>(Axis{"", 1, Role::y, "", "degrees_north", {0}});
    return Ground::of({.grid = {{equator, x}}})->period();
  }
  const Field* whole = array.values->main_field.get();
  while (whole != nullptr && whole->pin() != nullptr) whole = whole->pin()->parent.get();
  return whole != nullptr && whole->grid().find(Role::x) == x ? Ground::of(whole->info())->period()
                                                              : 0;
}

/// The directions of the grid's lines, summed over a lattice that is the same from either end.
struct Bearings {
  double count = 0;
  /// The summed direction of the x lines.
  double east = 0;
  double north = 0;
  /// Positive if the y lines run to the left of the x lines.
  double left = 0;

  explicit Bearings(const Ground& ground) {
    constexpr Index kSamples = 4;
    const auto spread = [](Index size) {
      std::vector<Index> starts;
      for (Index n = 0; n < kSamples; ++n) {
        const Index start = std::max<Index>(size - 2, 0) * (2 * n + 1) / (4 * kSamples);
        starts.insert(starts.end(), {start, std::max<Index>(size - 2, 0) - start});
      }
      return starts;
    };
    const Index width = std::min<Index>(ground.nx(), 2);
    const Index height = std::min<Index>(ground.ny(), 2);
    for (const Index j : spread(ground.ny())) {
      const std::vector<Vector> rows = read_vectors(
          *ground.longitude(), *ground.latitude(), ground.plane(), {{j, height}, {0, ground.nx()}});
      for (const Index i : spread(ground.nx())) {
        const Index above = (height - 1) * ground.nx();
        add({rows[i], rows[i + width - 1], rows[above + i], rows[above + i + width - 1]});
      }
    }
  }

  /// Four neighbouring centres, x fastest.
  void add(const std::array<Vector, 4>& at) {
    const Vector up = normalised(at[0] + at[1] + at[2] + at[3]);
    const Vector to_east = normalised(cross({0, 0, 1}, up));
    const Vector along_y = at[2] - at[0] + at[3] - at[1];
    const Vector step = at[1] - at[0] + at[3] - at[2];
    // A single column has x to the east, and a single row y to the left.
    const Vector along_x = length(step) > 0 ? normalised(step) : to_east;
    if (along_x.is_missing() || to_east.is_missing()) return;
    ++count;
    east += dot(along_x, to_east);
    north += dot(along_x, cross(up, to_east));
    left += length(along_y) > 0 ? dot(cross(along_x, normalised(along_y)), up) : 1;
  }
};

}  // namespace

FieldInfo info_of(const Array& array) {
  FieldInfo info{.grid = array.cells.grid};
  if (const FieldPtr& like = array.values->main_field) {
    info.name = like->name();
    info.geometry = like->info().geometry;
  }
  return info;
}

Expr position_on(const Array& array, const FieldPtr& position) {
  Expr values = retyped(load(position), Precision::f64, Node::PrecisionRank::value);
  for (const AxisPtr& axis : position->grid().axes) {
    if (!array.cells.grid.position(axis->name))
      values = reduce_along(array.with(values), axis->name, Statistic::mean);
  }
  return values;
}

Neighbours::Neighbours(const Array& array, const std::string& axis)
    : array_(array),
      axis_(array.cells.grid.axes[array.position(axis)]),
      info_(info_of(array)),
      ground_(Ground::of(info_)) {
  const Range kept = array.range(axis);
  if (axis_->role == Role::x && kept.count == axis_->size) {
    const Index period = period_along(array, axis_, *ground_);
    if (period > 2) turn_ = {(axis_->size - period) / 2, period};
  }
  const bool is_circle = is_longitude(*axis_);
  if (turn_.count == 0 && !is_curved() && (is_circle || !axis_->is_monotonic())) {
    for (const AxisCell& cell : is_circle ? longitude_cells(*axis_) : axis_cells(*axis_)) {
      if (kept.holds({cell.index, 1})) order_.push_back(cell.index);
    }
  }
  if (std::ranges::is_sorted(order_, std::greater())) {
    order_.resize(kept.count);
    std::iota(order_.begin(), order_.end(), kept.begin);
  }
  find_sources();
}

void Neighbours::find_sources() {
  const Index count = std::ssize(order_);
  const auto source = [&](Index n) {
    if (turn_.count > 0) return turn_.begin + (n - turn_.begin + 2 * turn_.count) % turn_.count;
    return n >= 0 && n < count ? order_[n] : -1;
  };
  for (std::vector<Index>& side : sources_) side.assign(axis_->size, -1);
  for (Index n = 0; n < count; ++n) {
    const Index inwards = turn_.count > 0 ? 0 : n == 0 ? 1 : n == count - 1 ? -1 : 0;
    sources_[0][order_[n]] = source(inwards == 0 ? n - 1 : n + inwards);
    sources_[1][order_[n]] = source(inwards == 0 ? n + 1 : n + 2 * inwards);
  }
}

bool Neighbours::is_curved() const {
  return axis_->role <= Role::y && ground_->is_on_earth() && !ground_->meridians();
}

std::vector<Expr> Neighbours::places() const {
  double radius = kEarthRadius;
  double squashed = 1;  // the square of the ratio of the Earth's axes
  const auto crs =
      ground_->projection() != nullptr ? find_crs(ground_->projection()->crs) : nullptr;
  if (crs && crs->info().is_projected) {
    radius = crs->info().semi_major_axis;
    if (crs->info().inverse_flattening > 0)
      squashed = std::pow(1 - 1 / crs->info().inverse_flattening, 2);
  }
  const Expr longitude = position_on(array_, ground_->longitude()) * kDegree;
  const Expr latitude = position_on(array_, ground_->latitude()) * kDegree;
  const Expr sine = unary(Op::sin, latitude);
  const Expr normal = constant(radius) / unary(Op::sqrt, 1 - sine * sine * (1 - squashed));
  const Expr from_axis = normal * unary(Op::cos, latitude);
  return {stored(from_axis * unary(Op::cos, longitude)),
          stored(from_axis * unary(Op::sin, longitude)), stored(normal * sine * squashed)};
}

Expr Neighbours::at(const Expr& values, int side) const {
  return values->grid.position(axis_->name) ? pick_along(values, axis_, sources_.at(side)) : values;
}

double Neighbours::orientation() const {
  const MapPlacement* map = ground_->projection();
  const bool has_coordinate = axis_->size > 1 && !axis_->values.empty() &&
                              (map == nullptr || !map->is_turned()) &&
                              (in_metres(axis_->units) || axis_->units.starts_with("deg") ||
                               (map != nullptr && map->gives_positions && !axis_->units.empty()));
  if (has_coordinate) return axis_->value(axis_->size - 1) < axis_->value(0) ? -1 : 1;
  // x runs eastwards on the whole, or else northwards, and y to its left.
  const Bearings lines(*ground_);
  const double clear = 0.05 * lines.count;
  const double x = std::abs(lines.east) > clear    ? lines.east
                   : std::abs(lines.north) > clear ? lines.north
                                                   : 1;
  return std::copysign(1, axis_->role == Role::x ? x : x * lines.left);
}

Expr Neighbours::coordinate_offset(int side) const {
  const auto ahead = [&](const FieldPtr& position) {
    const Expr own = position_on(array_, position);
    return at(own, side) - own;
  };
  const auto runs_here = [&](const FieldPtr& field) {
    return field && field->grid().position(axis_->name);
  };
  if (axis_->role == Role::y && runs_here(ground_->latitude()) &&
      (ground_->parallels() || is_latitude(*axis_)))
    return ahead(ground_->latitude()) * (kEarthRadius * kDegree);
  if (axis_->role == Role::x && runs_here(ground_->longitude()) &&
      (ground_->meridians() || is_longitude(*axis_))) {
    // At the equator if there is no latitude; and missing at the poles.
    Expr metres = Directions{360}.shortest(ahead(ground_->longitude())) * (kEarthRadius * kDegree);
    if (!ground_->latitude()) return metres;
    const Expr latitude = position_on(array_, ground_->latitude());
    return only_where(is_less(unary(Op::abs, latitude), constant(90)),
                      metres * unary(Op::cos, latitude * kDegree));
  }
  const Vertical vertical(info_);
  if (axis_->role == Role::z && vertical.follows_terrain() && runs_here(vertical.depth()))
    return ahead(vertical.depth());
  return ahead(coordinate_field(axis_)) *
         (axis_->role <= Role::z ? in_metres(axis_->units).value_or(1) : 1);
}

Expr Neighbours::offset(int side) const {
  if (!is_curved()) return coordinate_offset(side);
  Expr squares = constant(0);
  for (const Expr& part : places()) {
    const Expr step = at(part, side) - part;
    squares = squares + step * step;
  }
  const Expr arc = unary(Op::sqrt, squares) * (squares / (24 * kEarthRadius * kEarthRadius) + 1);
  const Expr index = load(index_field(axis_));
  const Expr cells = at(index, side) - index;
  const Expr ahead = turn_.count > 0 ? constant(side == 0 ? -1 : 1) : cells / unary(Op::abs, cells);
  return arc * (ahead * orientation());
}

}  // namespace sounder
