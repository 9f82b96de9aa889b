#include "core/state/carry.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/geo/degrees.h"
#include "core/geo/ground.h"
#include "core/geo/placed_field.h"
#include "core/geo/vertical.h"
#include "core/io/fields.h"
#include "core/io/time/time_match.h"
#include "core/lang/arithmetic.h"
#include "core/lang/longitudes.h"
#include "core/lang/staggered.h"
#include "core/lang/walk.h"
#include "core/state/counterparts.h"
#include "core/state/following.h"

namespace sounder {
namespace {

/// `grid`, with the geometry of the variable that has most of its axes.
FieldInfo cells_on(const Grid& grid, const Dataset& data) {
  const auto shared = [&](const FieldPtr& field) {
    return std::ranges::count_if(grid.axes, [&](const AxisPtr& axis) {
      return field->grid().position(axis->name).has_value();
    });
  };
  const auto like = std::ranges::max_element(data.variables, {}, shared);
  const bool fits =
      like != data.variables.end() && shared(*like) > 0 && join(grid, (*like)->grid());
  FieldInfo info = fits ? (*like)->info() : FieldInfo();
  info.grid = grid;
  return info;
}

/// A field of coordinates or positions, described as an axis in the role that they have.
std::optional<Axis> as_coordinates(const Field& field, const Dataset& data) {
  const Grid& grid = field.grid();
  if (grid.rank() == 1 && coordinate_field(grid.axes[0])->id() == field.id()) return *grid.axes[0];
  const std::optional<Role> role = data.position_role(field);
  if (!role) return std::nullopt;
  constexpr std::array kUnits{"degrees_east", "degrees_north", "m"};
  const FieldInfo& info = field.info();
  return Axis{.name = info.name,
              .role = *role,
              .units = role == Role::time ? info.units : kUnits.at(static_cast<int>(*role)),
              .values = {1},
              .points_down = true,
              .attributes = info.attributes};
}

/// The dates of the cells, as coordinates of `wanted`; or null.
Expr dates_as(const Axis& wanted, const FieldInfo& cells, const Ground& ground) {
  const AxisPtr axis = cells.grid.find(Role::time);
  const FieldPtr times = axis ? coordinate_field(axis) : ground.time();
  if (!times || (axis && is_climatology(*axis) && !is_climatology(wanted))) return nullptr;
  const auto from =
      time_units(times->info().units, axis ? axis->attributes : times->info().attributes);
  const auto to = time_units(wanted.units, wanted.attributes);
  const bool any_year = wanted.size > 0 && is_climatology(wanted);
  if (!from || (!to && !any_year)) return nullptr;
  const std::string recipe = fmt::format("dates on {} in {}", wanted.name, wanted.units);
  return load(io::derived(
      recipe, {"dates", times->grid(), Precision::f64}, {times},
      [=](std::span<const double> own) -> double {
        if (any_year) return coordinate_of_date(wanted, own[0], *from).value_or(NAN);
        const std::optional<double> instant = from->instant(own[0]);
        return instant ? to->value(same_date(*instant, from->calendar, to->calendar)) : NAN;
      }));
}

/// The cells' own positions, in the terms of `wanted`; or null.
Expr positions_as(const Axis& wanted, const FieldInfo& cells, const Ground& ground) {
  if (wanted.role == Role::time) return dates_as(wanted, cells, ground);
  if (const std::optional<double> metres = metres_down(wanted)) {
    const FieldPtr depth = Vertical(cells).depth();
    return depth ? load(depth) / *metres : nullptr;
  }
  if (is_latitude(wanted)) return ground.latitude() ? load(ground.latitude()) : nullptr;
  if (!is_longitude(wanted) || !ground.longitude()) return nullptr;
  if (wanted.size == 0) return load(ground.longitude());
  // Wrap the longitudes into the 360° that the axis covers, so that a one-sided bound means the
  // same meridian.
  const auto [west, east] = std::ranges::minmax(wanted.values);
  return wrapped(load(ground.longitude()), (west + east) / 2 - 180);
}

}  // namespace

Expr carried_to(const Grid& grid, const Expr& condition, const Dataset& data) {
  if (!condition) return nullptr;
  const auto is_foreign = [&](const Node& node) { return !io::lies_within(node.grid, grid); };
  if (join(grid, condition->grid) || condition->has_deferred) return condition;
  const FieldInfo cells = cells_on(grid, data);
  const GroundPtr ground = Ground::of(cells);
  try {
    const Expr placed =
        rewrite(condition, is_foreign, [&](const Node& node, std::vector<Expr> operands) {
          if (node.kind == Node::Kind::view && node.extent.empty()) return operands[0];
          if (node.kind != Node::Kind::field) return with_operands(node, std::move(operands));
          if (const auto* follower = dynamic_cast<const FollowsPlaces*>(node.field.get())) {
            const FieldPtr there = follower->on(cells);
            return load(there ? there : node.field);
          }
          const std::optional<Axis> coordinates = as_coordinates(*node.field, data);
          const Expr own = coordinates ? positions_as(*coordinates, cells, *ground) : nullptr;
          return own ? own : load(node.field);
        });
    if (join(grid, placed->grid)) return placed;
  } catch (const UsageError&) {
    return on_model_cells(condition, cells);  // it tests values as well as places
  }
  return on_model_cells(condition, cells);
}

Expr selection_carried_to(const Grid& grid, const Expr& condition, const std::vector<Step>& steps,
                          const Dataset& data) {
  Expr by_place = carried_to(grid, condition, data);
  if (join(grid, by_place->grid)) return by_place;
  try {
    const Expr own = condition_with(steps, data, {}, [&](const Expr& drawn) {
      const Expr placed = carried_to(grid, drawn, data);
      return join(grid, placed->grid) ? placed : counterpart(drawn, grid, data);
    });
    return own && !own->has_deferred ? carried_to(grid, own, data) : by_place;
  } catch (const UsageError&) {
    return by_place;  // a typed step holds on its own grid alone
  }
}

}  // namespace sounder
