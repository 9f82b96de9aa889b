// What cells are: their sizes, depths and dates.

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/groups.h"
#include "core/lang/levels.h"
#include "core/lang/true_weight.h"
#include "core/lang/units_of.h"

namespace sounder::lang {
namespace {

template <bool with_levels>
Value size_of_cells(const Arguments& a) {
  const Expr array = with_geometry(a.active.spread(a[0]), a.data);
  std::vector<std::string> axes = axes_in_space(array);
  if (const AxisPtr z = array->grid.find(Role::z); z && !with_levels) std::erase(axes, z->name);
  const TrueWeight size = true_weight(array, axes, Weighing::integral);
  if (size.measure != a.function) {
    throw UsageError(fmt::format("the cells of {} have no {}", array->grid.describe(), a.function));
  }
  // On the axes of space, in the field's own order.
  Grid grid = array->grid;
  std::erase_if(grid.axes, [&](const AxisPtr& own) {
    return std::ranges::count(axes, own->name) == 0 && !size.weight->grid.position(own->name);
  });
  Scope extent = array->extent;
  std::erase_if(extent, [&](const auto& entry) { return !grid.position(entry.first); });
  const Expr sizes = view(size.weight, grid, extent, array->main_field);
  // The field that lends the geometry has these axes alone, since none was reduced.
  const FieldPtr like = published_field({size.measure}, sizes);
  return with_units(view(size.weight, grid, extent, like), size.units);
}

template <Period period>
Value part_of_date(const Arguments& a) {
  return period_of_cells(a[0], period);
}

Value depth(const Arguments& a) { return depth_of_cells(with_geometry(a[0], a.data)); }

Value coordinates(const Arguments& a) {
  const std::string axis = a.axis_of(a[0]);
  if (axis.empty()) throw UsageError("coordinate needs an axis, as in coordinate(f, along: month)");
  return load(coordinate_field(a[0]->grid.axes[a[0]->grid.position(axis).value()]));
}

Value at_level(const Arguments& a) { return on_level(a[0], a[1], a[2]); }

constexpr auto kCells = std::to_array<Builtin>({
    {"area", "f", "The area of each of f's cells, in m²", size_of_cells<false>},
    {"coordinate", "f, along: x", "The coordinate of an axis of f, such as a section's distance",
     coordinates},
    {"dayofyear", "time", "The day of the year, from 1", part_of_date<Period::dayofyear>},
    {"depth", "f", "The depth of each of f's cells, in metres", depth},
    {"month", "time", "The month, from 1", part_of_date<Period::month>},
    {"on_level", "f, g, level", "f where g first crosses a level, from the surface down", at_level},
    {"volume", "f", "The volume of each of f's cells, in m³", size_of_cells<true>},
    {"year", "time", "The year", part_of_date<Period::year>},
});

}  // namespace

std::span<const Builtin> cell_builtins() { return kCells; }

}  // namespace sounder::lang
