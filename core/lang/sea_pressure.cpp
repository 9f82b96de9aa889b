#include "core/lang/sea_pressure.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/geo/vertical.h"
#include "core/lang/deferred.h"
#include "core/lang/polynomial.h"

namespace sounder {
namespace {

/// By Saunders (1981), and at 45° where cells have no latitude.
Expr pressure_at_depth(const Expr& metres, const FieldInfo& info) {
  const FieldPtr latitude = Ground::of(info)->latitude();
  const Expr angle = (latitude ? load(latitude) : constant(45)) * kDegree;
  // A short series is enough for the sine, and far quicker.
  const Expr sine = angle * polynomial(angle * angle, {1, -0.16605, 0.00761});
  const Expr per_dbar = (1 - 5.92e-3) - sine * sine * 5.25e-3;
  const Expr depth = greatest(metres, constant(0));
  return depth * 2 / (per_dbar + square_root(per_dbar * per_dbar - depth * 8.84e-6));
}

/// The pressure at a field's cells; null if nothing in the data gives it.
Expr stated_pressure(const Field& field, const Dataset& data) {
  if (const Pin* pin = field.pin()) {
    const Expr whole = stated_pressure(*pin->parent, data);
    return whole ? pinned(whole, pin->parent->grid().axes[pin->dimension]->name, pin->index)
                 : nullptr;
  }
  const Vertical vertical(field.info());
  if (const FieldPtr depth = vertical.depth()) return pressure_at_depth(load(depth), field.info());
  const AxisPtr& levels = vertical.axis();
  if (levels && !levels->values.empty()) {
    if (const auto dbar = conversion(levels->units, "dbar"))
      return load(coordinate_field(levels)) * dbar->scale;
  }
  for (const std::vector<FieldPtr>* list : {&data.variables, &data.auxiliary}) {
    for (const FieldPtr& other : *list) {
      const FieldInfo& info = other->info();
      const std::optional<Grid> joined = join(field.grid(), info.grid);
      if (!joined || joined->rank() > field.grid().rank() ||
          (levels && !info.grid.position(levels->name)))
        continue;
      const std::string_view name = attribute(info.attributes, "standard_name");
      if (name == "sea_water_pressure" || name == "sea_water_pressure_due_to_sea_water") {
        if (const auto dbar = conversion(info.units, "dbar")) return load(other) * dbar->scale;
      } else if (name == "depth") {
        if (const auto metres = in_metres(info.units))
          return pressure_at_depth(load(other) * *metres, field.info());
      }
    }
  }
  return nullptr;
}

bool has_levels(const Field& field) {
  return field.pin() != nullptr ? has_levels(*field.pin()->parent)
                                : field.grid().find(Role::z) != nullptr;
}

}  // namespace

bool has_sea_pressure(const Field& field, const Dataset& data) {
  return stated_pressure(field, data) != nullptr;
}

Expr sea_pressure(const Expr& values, const Dataset& data) {
  const FieldPtr& like = values->main_field ? values->main_field : values->quantity;
  if (!like) return constant(0);
  Expr pressure = stated_pressure(*like, data);
  if (!pressure && !has_levels(*like)) return constant(0);
  if (!pressure) {
    throw UsageError(
        fmt::format("{0} is an in-situ temperature, and nothing gives the depth or pressure of its "
                    "levels; if it is a potential one, say --kind {0}=potential",
                    like->name()));
  }
  const Grid grid = pressure->grid;
  for (const AxisPtr& axis : grid.axes) {
    if (values->grid.position(axis->name)) continue;
    if (axis->role == Role::z && axis->size > 1) {
      throw UsageError(
          fmt::format("this in-situ temperature has lost its levels; take potential_temperature of "
                      "{} first, and then reduce that or take a level of it",
                      like->name()));
    }
    pressure = mean_of_all(pressure, axis->name);
  }
  return pressure;
}

}  // namespace sounder
