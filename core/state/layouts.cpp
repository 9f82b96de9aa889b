#include "core/state/layouts.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/state/commands.h"
#include "core/state/defaults.h"
#include "core/state/planes.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

using Views = std::vector<ViewState>;

/// Up to this many cells, a view may read all of a field's time steps unasked.
constexpr Index kQuickCells = Index{1} << 24;
constexpr Index kFewBands = 8;

Index steps_along(const Field& field, Role role) {
  const AxisPtr axis = field.grid().find(role);
  return axis ? axis->size : 0;
}

bool is_small(const Field& field) { return cell_count(field.grid().whole()) <= kQuickCells; }

/// A map; a section, if they have depths; and a temperature-salinity diagram, or else a histogram.
Views views_of_points(const Dataset& data, const Field& field) {
  SliceState slice = SliceState::initial(data);
  Views views{slice};
  if (Vertical(field.info()).depth()) {
    const bool dated = Ground::of(field.info())->time() || field.grid().find(Role::time);
    slice.plane = dated ? SliceState::Plane::zt : SliceState::Plane::xz;
    views.emplace_back(slice);
  }
  views.emplace_back(
      temperature_salinity_diagram(data).value_or(HistogramState{.x = field.name(), .bulk = true}));
  return views;
}

Views plot_views(const Dataset& data, const Field& field) {
  if (lies_at_points(field) && Ground::of(field.info())->longitude()->grid().rank() > 0)
    return views_of_points(data, field);
  Views views{ScatterState::initial(data), HistogramState::initial(data)};
  const bool sliced = field.grid().rank() >= 2 || field.grid().mesh();
  if (sliced) views.insert(views.begin(), SliceState::initial(data));
  const auto is_worth_a_profile = [&](const AxisPtr& axis) {
    return !field.grid().mesh() || (!axis->is_mesh && axis->size > 1);
  };
  if (std::ranges::any_of(field.grid().axes, is_worth_a_profile))
    views.emplace_back(ProfileState{sliced ? "" : field.name()});
  return views;
}

Views ocean_views(const Dataset& data, const Field& field) {
  const SliceState map = SliceState::initial(data);
  SliceState section = map;
  section.plane = SliceState::Plane::xz;
  // A file that is stored level by level would be read whole for the colours of all times.
  if (!is_small(field)) section.scale.range = ColorScale::Range::shown;
  return {map, ScatterState::initial(data), section, ProfileState()};
}

SliceState hsv_slice(const Dataset& data, const FieldPtr& field) {
  SliceState slice = SliceState::initial(data);
  slice.composite = slice.hsv = true;
  const ScatterState pair = ScatterState::initial(data);
  const std::string& other = pair.x == slice.variable ? pair.y : pair.x;
  const AxisPtr stack = stack_axis(data, field);
  if (stack && stack->role == Role::band) {
    // Of red and near infrared, the hue is the vegetation index.
    slice.channels = {fmt::format("({1} - {0}) / ({1} + {0})", pair.x, pair.y), "1", pair.y};
  } else {
    const bool has_second = !stack && data.find(other) && !data.find_axis(other);
    slice.channels = {slice.variable, has_second ? other : "1", "1"};
  }
  return slice;
}

/// Coloured by another variable if there is one on its grid, or else by its third axis.
IsosurfaceState colored_surface(const Dataset& data, const FieldPtr& solid, const Axis& third) {
  IsosurfaceState surface = IsosurfaceState::initial(data);
  const FieldPtr partner = best_variable(data, [&](const Field& other) {
    return &other != solid.get() && same_axes(other.grid(), solid->grid());
  });
  if (surface.color.empty()) surface.color = partner ? partner->name() : third.name;
  return surface;
}

/// A lone variable is correlated with its slowest axis.
CorrelationState heatmap_of(const Dataset& data, const Field& field) {
  std::vector<std::string> fields = comparable_fields(data, {});
  if (fields.size() > 1) return {};
  const std::vector<AxisPtr>& axes = field.grid().axes;
  const auto slowest = std::ranges::find_if(axes, [](const AxisPtr& own) { return own->size > 1; });
  if (slowest != axes.end()) fields.push_back((*slowest)->name);
  return {fields};
}

/// A series stands in for an isosurface, and a profile for spectra, where the data has neither.
Views six_views(const Dataset& data, const FieldPtr& field) {
  Views views{hsv_slice(data, field)};
  const FieldPtr solid = data.find(VolumeState::initial(data).variable);
  if (const auto axes = space_axes(solid->grid())) {
    views.emplace_back(colored_surface(data, solid, *axes->back()));
  } else {
    views.emplace_back(SeriesState{field->name(), "y"});
  }
  views.emplace_back(ScatterState::initial(data));
  views.emplace_back(temperature_salinity_diagram(data).value_or(HistogramState::initial(data)));
  views.emplace_back(heatmap_of(data, *field));
  views.push_back(steps_along(*field, Role::band) > 1 ? ViewState(SpectraState()) : ProfileState());
  return views;
}

Views views_of(ViewLayout layout, const Dataset& data) {
  const FieldPtr field = main_variable(data);
  const SliceState slice = SliceState::initial(data);
  switch (layout) {
    case ViewLayout::ocean: return ocean_views(data, *field);
    case ViewLayout::cube:
      return {slice, ScatterState::initial(data), SpectraState(),
              HistogramState{.x = slice.variable, .bulk = true}};
    case ViewLayout::series:
      return {slice, ScatterState::initial(data), SeriesState(), ProfileState()};
    case ViewLayout::six: return six_views(data, field);
    default: return plot_views(data, *field);
  }
}

}  // namespace

std::vector<std::string> layout_names() { return {"ocean", "cube", "series", "plots", "six"}; }

std::string layout_problem(ViewLayout layout, const Dataset& data) {
  const FieldPtr field = main_variable(data);
  if (!field) return "the data has no variables";
  if (layout == ViewLayout::plots) return "";
  const auto lacks = [&](const char* what) {
    return fmt::format("the layout {} needs {}, and {} is on {}",
                       layout_names().at(static_cast<int>(layout)), what, field->name(),
                       field->grid().rank() > 0 ? field->grid().describe() : "no axes");
  };
  if (!has_plane(field->grid())) return lacks("a map or an image");
  if (layout == ViewLayout::ocean && steps_along(*field, Role::z) < 2) return lacks("levels");
  if (layout == ViewLayout::cube && steps_along(*field, Role::band) < 2) return lacks("bands");
  if (layout == ViewLayout::series && steps_along(*field, Role::time) < 2)
    return lacks("time steps");
  return "";
}

std::vector<ViewState> first_views(const Dataset& data) {
  const FieldPtr field = main_variable(data);
  if (!field) return {};
  const auto suits = [&](ViewLayout own) { return layout_problem(own, data).empty(); };
  if (suits(ViewLayout::cube) && steps_along(*field, Role::band) >= kFewBands)
    return views_of(ViewLayout::cube, data);
  if (suits(ViewLayout::ocean) && (hydrography(data) || Ground::of(field->info())->is_on_earth()))
    return views_of(ViewLayout::ocean, data);
  const bool is_series = suits(ViewLayout::series) && is_small(*field);
  return views_of(is_series ? ViewLayout::series : ViewLayout::plots, data);
}

Command commands::set_layout(ViewLayout layout) {
  return {"Change Layout", [layout](Document& document) {
            if (const std::string why = layout_problem(layout, *document.data); !why.empty())
              throw UsageError(why);
            const Views wanted = views_of(layout, *document.data);
            if (std::ranges::equal(wanted, document.views, {}, {}, &View::state)) return;
            // The new views get new ids, so that undo finds the old ones zoomed as they were.
            const auto old = std::ssize(document.views);
            for (const ViewState& state : wanted) add_view(state).apply(document);
            document.views.erase(document.views.begin(), document.views.begin() + old);
            document.page.panels.clear();
            // The command line has no clicked cell, and a grid's corner is often land.
            for (const AxisPtr& axis : main_variable(*document.data)->grid().axes) {
              if (axis->role <= Role::y || axis->is_mesh)
                document.navigation.indices.try_emplace(axis->name, axis->size / 2);
            }
          }};
}

}  // namespace sounder
