#include "core/lang/levels.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/lang/deferred.h"
#include "core/lang/units_of.h"

namespace sounder {
namespace {

FieldInfo info_of_cells(const Expr& values) {
  FieldInfo info = values->main_field ? values->main_field->info() : FieldInfo{"the expression"};
  info.grid = values->grid;
  return info;
}

}  // namespace

AxisPtr column_axis(const Expr& values) {
  if (AxisPtr z = values->grid.find(Role::z)) return z;
  const FieldInfo info = info_of_cells(values);
  const GroundPtr ground = Ground::of(info);
  const FieldPtr depth = Vertical(info).depth();
  if (ground->has_points() && depth && depth->grid().rank() > 0) {
    const AxisPtr& last = depth->grid().axes.back();
    if (last->role == Role::other && !ground->longitude()->grid().position(last->name)) return last;
  }
  throw UsageError(
      fmt::format("this needs levels, and there are none in {}", values->grid.describe()));
}

Expr depth_of_cells(const Expr& values) {
  const FieldInfo info = info_of_cells(values);
  const FieldPtr depth = Vertical(info).depth();
  if (!depth)
    throw UsageError(fmt::format("nothing tells how deep the cells of {} lie", info.name));
  Expr own = load(depth);
  // Under a moving surface, a mean over time lies at the mean depth.
  for (const AxisPtr& axis : depth->grid().axes) {
    if (!values->grid.position(axis->name)) own = mean_of_all(own, axis->name);
  }
  return own;
}

Expr on_level(const Expr& values, const Expr& guide, const Expr& level) {
  // Use `depth_of_cells` for the values' own depths, since it drops the axes that a reduction has
  // removed.
  const FieldPtr depth = Vertical(info_of_cells(values)).depth();
  const bool is_depth = depth && guide->field && guide->field->id() == depth->id();
  const Expr apart = (is_depth ? depth_of_cells(values) : guide) - in_units_of(level, guide);
  const Expr all = values + apart;
  // The depths of points or of terrain-following levels have no geometry of their own.
  const bool is_placed = values->main_field && Ground::of(values->main_field->info())->longitude();
  const Expr array =
      view(values, all->grid, all->extent, is_placed ? values->main_field : apart->main_field);
  const AxisPtr axis = column_axis(array);
  if (!guide->grid.position(axis->name))
    throw UsageError(fmt::format("the second argument of on_level must vary along {}", axis->name));
  const bool upwards = 2 * Vertical(info_of_cells(array)).surface_level() >= axis->size;
  return defer({.kind = Deferred::Kind::crossing, .axis = axis->name, .from_last = upwards},
               {array, apart});
}

}  // namespace sounder
