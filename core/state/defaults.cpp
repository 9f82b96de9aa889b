#include "core/state/defaults.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/data/color_maps.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/lang/lexer.h"
#include "core/lang/sea_pressure.h"
#include "core/lang/seawater.h"
#include "core/state/layouts.h"
#include "core/state/planes.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

/// Red against near infrared, which parts vegetation, soil and water, if the cube has both.
std::pair<Index, Index> default_scatter_bands(const Axis& axis) {
  const Index red = axis.nearest(660);
  const Index infrared = axis.nearest(860);
  if (axis.units == "nm" && std::abs(axis.value(red) - 660) < 60 &&
      std::abs(axis.value(infrared) - 860) < 100) {
    return {red, infrared};
  }
  return {axis.size / 3, std::min(axis.size - 1, std::max(axis.size * 2 / 3, axis.size / 3 + 1))};
}

/// The two fields that say most when they are plotted against each other.
std::pair<std::string, std::string> default_pair(const Dataset& data) {
  if (const auto pair = hydrography(data)) return {pair->first->name(), pair->second->name()};
  const FieldPtr field = main_variable(data);
  if (!field) return {};
  if (const AxisPtr stack = stack_axis(data, field); stack && stack->size > 1) {
    const auto [x, y] = default_scatter_bands(*stack);
    return {band_text(data, field, x), band_text(data, field, y)};
  }
  const FieldPtr partner = best_variable(data, [&](const Field& other) {
    return &other != field.get() && same_axes(other.grid(), field->grid());
  });
  if (partner) return {field->name(), partner->name()};
  if (field->grid().mesh()) {
    const FieldPtr north = Ground::of(field->info())->latitude();
    const FieldPtr named = north ? data.find(north->name()) : nullptr;
    const bool has_name = named && named->id() == north->id();
    return {quote_name(has_name ? north->name() : field->name() + ":latitude"), field->name()};
  }
  AxisPtr axis = field->grid().find(Role::y);
  if (!axis && field->grid().rank() > 0) axis = field->grid().axes.back();
  return {axis ? axis->name : field->name(), field->name()};
}

}  // namespace

SliceState SliceState::initial(const Dataset& data) {
  SliceState slice{.scale = {.map = kAutomaticMap, .range = ColorScale::Range::steps}};
  const FieldPtr field = main_variable(data);
  if (!field) return slice;
  slice.variable = field->name();
  slice.channels.fill(field->name());
  if (const AxisPtr stack = stack_axis(data, field)) {
    slice.composite = data.default_bands.size() == 3 && stack->role == Role::band;
    for (Index c = 0; c < 3; ++c) {
      const Index spread = stack->size * (5 - 2 * c) / 6;
      slice.channels.at(c) =
          band_text(data, field, slice.composite ? data.default_bands[c] : spread);
    }
  }
  return slice;
}

ScatterState ScatterState::initial(const Dataset& data) {
  const auto [x, y] = default_pair(data);
  return {.x = x, .y = y, .field_scale = {.range = ColorScale::Range::steps}, .bulk = true};
}

HistogramState HistogramState::initial(const Dataset& data) {
  const ScatterState scatter = ScatterState::initial(data);
  return {.x = scatter.x, .y = scatter.y, .bulk = true};
}

IsosurfaceState IsosurfaceState::initial(const Dataset& data) {
  IsosurfaceState surface{VolumeState::initial(data).variable};
  const auto pair = hydrography(data);
  if (pair && pair->second->name() == surface.variable) surface.color = pair->first->name();
  return surface;
}

VolumeState VolumeState::initial(const Dataset& data) {
  const FieldPtr usual = main_variable(data);
  if (!usual) return {};
  const auto is_solid = [](const Field& field) { return space_axes(field.grid()).has_value(); };
  const FieldPtr solid = is_solid(*usual) ? usual : best_variable(data, is_solid);
  return {(solid ? solid : usual)->name(), {.range = ColorScale::Range::steps}};
}

LagState LagState::initial(const Dataset& data) {
  constexpr Index kFewCells = Index{1} << 22;
  LagState state{ScatterState::initial(data).x};
  // Scores over time read every time step.
  const FieldPtr field = main_variable(data);
  if (field && cell_count(field->grid().whole()) > kFewCells) state.show = LagState::Show::picture;
  return state;
}

std::optional<HistogramState> temperature_salinity_diagram(const Dataset& data) {
  const auto pair = hydrography(data);
  if (!pair) return std::nullopt;
  const auto& [salinity, temperature] = *pair;
  HistogramState diagram{salinity->name(), temperature->name(), 256, 256};
  const std::string salt = quote_name(diagram.x);
  const std::string heat = quote_name(diagram.y);
  if (const double scale = salinity_scale(salinity->info()); scale != 1)
    diagram.x = fmt::format("{} * {:g}", salt, scale);
  const Conversion celsius = conversion(temperature->info().units, "degC").value_or(Conversion());
  if (celsius.scale == 1 && celsius.offset < 0)
    diagram.y = fmt::format("{} - {:g}", heat, -celsius.offset);
  // Lines of potential density have no place among in-situ temperatures.
  if (kind_of(temperature->info()) == SeawaterKind::in_situ && has_sea_pressure(*temperature, data))
    diagram.y = fmt::format("potential_temperature({}, {})", salt, heat);
  const Grid& grid = salinity->grid();
  if (has_plane(grid)) diagram.weight = grid.find(Role::z) ? "volume" : "area";
  if (lies_at_points(*salinity)) diagram.x_bins = diagram.y_bins = HistogramState().x_bins;
  diagram.isopycnals = diagram.bulk = true;
  return diagram;
}

void start_at_surface(Document& document) {
  for (const FieldPtr& variable : document.data->variables) {
    const Vertical vertical(variable->info());
    if (!vertical.axis() || document.navigation.indices.contains(vertical.axis()->name)) continue;
    if (const Index level = vertical.surface_level(); level != 0)
      document.navigation.indices[vertical.axis()->name] = level;
  }
}

Document default_document(Source source, const DatasetPtr& data) {
  Document document = document_of(std::move(source), data);
  document.weight = kTrueWeight;
  const Dataset& own = *document.data;
  const FieldPtr field = main_variable(own);
  if (!field) return document;

  for (ViewState& state : first_views(own)) {
    document.views.push_back({static_cast<int>(document.views.size()) + 1, std::move(state)});
  }

  Navigation& navigation = document.navigation;
  for (const FieldPtr& variable : own.variables) {
    if (!has_plane(variable->grid())) continue;
    for (const AxisPtr& axis : variable->grid().axes) {
      if (axis->role <= Role::y || axis->is_mesh) navigation.indices[axis->name] = axis->size / 2;
      if (axis->role > Role::z && !axis->is_mesh) navigation.held.insert(axis->name);
    }
  }
  if (const AxisPtr stack = stack_axis(own, field); stack && !own.default_bands.empty()) {
    navigation.indices[stack->name] = own.default_bands.front();
  }
  start_at_surface(document);
  return document;
}

}  // namespace sounder
