#include "core/geo/regrid/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/data/dataset.h"
#include "core/data/units.h"
#include "core/geo/regrid/plane_weights.h"
#include "core/geo/vertical.h"
#include "core/io/fields.h"
#include "core/io/time/periods.h"

namespace sounder {
namespace {

/// Axes that the language makes, such as years, may share a name and not their coordinates.
bool has_axis(const Grid& grid, const AxisPtr& axis) {
  const auto position = axis ? grid.position(axis->name) : std::nullopt;
  return position && is_same(*grid.axes[*position], *axis);
}

bool share_axis(const Grid& a, const Grid& b, Role role) { return has_axis(b, a.find(role)); }

/// Adds to `grid` the axes of `field`, which may be null, that `like` has too, and puts all in the
/// order of `like`.
void add_axes_of(const FieldPtr& field, const Grid& like, Grid& grid) {
  Grid all = like;
  std::erase_if(all.axes, [&](const AxisPtr& axis) {
    return !grid.position(axis->name) && !(field && field->grid().position(axis->name));
  });
  grid = std::move(all);
}

}  // namespace

AxisPtr time_axis_of(const Grid& grid) {
  if (AxisPtr time = grid.find(Role::time)) return time;
  const auto groups =
      std::ranges::find_if(grid.axes, [](auto& axis) { return period_of(*axis).has_value(); });
  return groups == grid.axes.end() ? nullptr : *groups;
}

RegridPlan::RegridPlan(FieldInfo source, FieldInfo target)
    : from(std::move(source)), to(std::move(target)) {
  for (const FieldInfo* own : {&from, &to}) {
    if (cell_count(own->grid.whole()) == 0)
      throw UsageError(fmt::format("{} has no cells: {}", own->name, own->grid.describe()));
  }
  plan_places();
  plan_levels();
  plan_time();
  const std::vector<std::string> gone = replaced();
  for (const AxisPtr& axis : points ? points->axes : std::vector<AxisPtr>()) {
    if (!from.grid.position(axis->name) || std::ranges::count(gone, axis->name) > 0) continue;
    throw UsageError(
        fmt::format("both {} and the points of {} run along {}", from.name, to.name, axis->name));
  }
}

void RegridPlan::plan_places() {
  const GroundPtr source = Ground::of(from);
  const GroundPtr target = Ground::of(to);
  if (source->has_points()) {
    const bool same_points = target->has_points() &&
                             source->longitude()->id() == target->longitude()->id() &&
                             source->latitude()->id() == target->latitude()->id();
    if (same_points || (!target->has_points() && target->plane().rank() == 0)) return;
    throw UsageError(fmt::format(
        "{0} lies on points, which have no cells to regrid from{1}", from.name,
        target->has_points() ? "; sample a field on a grid instead"
                             : fmt::format("; sample the grid at them with regrid({}, like: {})",
                                           to.name, from.name)));
  }
  const bool has_plane = source->plane().rank() > 0;
  if (target->has_points()) {
    if (!has_plane && (from.grid.find(Role::x) || from.grid.find(Role::y)))
      throw UsageError(fmt::format("{} needs both x and y to be sampled at points", from.name));
    moves_plane = has_plane;
    points.emplace();
    if (!has_plane) return;
    add_axes_of(target->longitude(), to.grid, *points);
    add_axes_of(target->latitude(), to.grid, *points);
  } else if (has_plane && target->plane().rank() > 0) {
    const auto is_shared = [&](const AxisPtr& axis) { return has_axis(to.grid, axis); };
    moves_plane = !std::ranges::all_of(source->plane().axes, is_shared) ||
                  source->stagger()[0] != target->stagger()[0] ||
                  source->stagger()[1] != target->stagger()[1];
  } else {
    for (const Role role : {Role::y, Role::x}) {
      if (from.grid.find(role) && to.grid.find(role) && !share_axis(from.grid, to.grid, role))
        lines.push_back({from.grid.find(role), to.grid.find(role)});
    }
  }
}

void RegridPlan::plan_levels() {
  const Vertical source(from);
  const Vertical target(to);
  if (!source.axis() || !(target.axis() || (points && target.depth()))) return;
  if (share_axis(from.grid, to.grid, Role::z)) {
    const bool flat = !source.follows_terrain() && !target.follows_terrain();
    const bool one_model = share_axis(from.grid, to.grid, Role::x) ||
                           share_axis(from.grid, to.grid, Role::y) ||
                           (from.grid.mesh() && to.grid.mesh());
    if (flat || one_model || (!moves_plane && !points)) return;
  }
  from_levels = source.depth();
  to_levels = target.depth();
  if (!from_levels || !to_levels) {
    const Axis& own = *source.axis();
    const bool has_units = target.axis() && !own.units.empty() && !own.values.empty() &&
                           !target.axis()->values.empty();
    const auto convert = has_units ? conversion(target.axis()->units, own.units) : std::nullopt;
    if (!convert) {
      const Axis& odd = from_levels ? *target.axis() : own;
      throw UsageError(fmt::format("the levels of {} and {} can't be matched: {} {}", from.name,
                                   to.name, odd.name,
                                   odd.units.empty() || odd.values.empty()
                                       ? "has no depths"
                                       : fmt::format("is in {}, which is no depth", odd.units)));
    }
    Axis converted = *target.axis();
    converted.precision = Precision::f64;
    std::ranges::transform(converted.values, converted.values.begin(), *convert);
    from_levels = coordinate_field(source.axis());
    to_levels = coordinate_field(std::make_shared<Axis>(std::move(converted)));
  }
  if (points) add_axes_of(to_levels, to.grid, *points);
}

void RegridPlan::plan_time() {
  const AxisPtr own = time_axis_of(from.grid);
  const FieldPtr dates = points ? Ground::of(to)->time() : nullptr;
  const AxisPtr steps = time_axis_of(to.grid);
  if (!own || !(steps || dates)) return;
  if (has_axis(to.grid, own) && !(points && points->position(own->name))) return;
  from_time = own;
  const bool has_own_dates = dates && !(steps && io::lies_within(dates->grid(), {{steps}}));
  if (has_own_dates) {
    to_dates = dates;
  } else {
    to_time = steps;
  }
  if (points) add_axes_of(to_dates ? to_dates : coordinate_field(steps), to.grid, *points);
}

std::vector<std::string> RegridPlan::replaced() const {
  std::vector<std::string> names;
  if (from_levels) names.push_back(from.grid.find(Role::z)->name);
  if (from_time) names.push_back(from_time->name);
  for (const auto& line : lines) names.push_back(line[0]->name);
  if (!moves_plane) return names;
  const Ground source(from);
  for (const AxisPtr& axis : source.plane().axes) names.push_back(axis->name);
  return names;
}

Grid RegridPlan::grid() const {
  Grid taken = points.value_or(Grid());
  if (to_time) taken.axes.push_back(to_time);
  for (const auto& line : lines) taken.axes.push_back(line[1]);
  if (moves_plane && !points)
    std::ranges::copy(Ground(to).plane().axes, std::back_inserter(taken.axes));
  std::vector<AxisPtr> kept;
  const std::vector<std::string> gone = replaced();
  for (const AxisPtr& axis : from.grid.axes) {
    if (std::ranges::count(gone, axis->name) > 0) continue;
    (to.grid.position(axis->name) ? taken.axes : kept).push_back(axis);
  }
  add_axes_of(to_levels, to.grid, taken);
  // A field without levels is the same all down a profile.
  if (points && moves_plane && !to.grid.find(Role::z) && Vertical(to).follows_terrain() &&
      !to.grid.find(Role::x))
    add_axes_of(Vertical(to).depth(), to.grid, taken);
  // A kept axis goes where model output usually has it.
  for (const AxisPtr& axis : kept) {
    const auto is_faster = [&](const AxisPtr& other) {
      if (std::ranges::count(kept, other) > 0) return false;
      return axis->role == Role::other || other->role == Role::other ||
             (other->role < axis->role && other->role != Role::time);
    };
    taken.axes.insert(std::ranges::find_if(taken.axes, is_faster), axis);
  }
  return taken;
}

}  // namespace sounder
