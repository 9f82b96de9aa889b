#include "core/analysis/write_output.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/geo/map_placement.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"
#include "core/lang/units_of.h"

namespace sounder {
namespace {

/// Of "area: mean where sea time: maximum", what follows "time:" and is said of that axis.
std::string methods_along(std::string_view methods, const Axis& time) {
  std::string kept;
  bool wanted = false;
  bool follows_name = false;
  int brackets = 0;
  for (const std::string_view word : split(methods, ' ')) {
    brackets += std::ranges::count(word, '(');
    const bool is_name = brackets == 0 && word.ends_with(':');
    brackets -= std::ranges::count(word, ')');
    const bool names_time = word == time.name + ":" || word == "time:";
    if (is_name) wanted = names_time || (wanted && follows_name);
    if (wanted && (!is_name || names_time)) kept += (kept.empty() ? "" : " ") + std::string(word);
    follows_name = is_name;
  }
  return kept;
}

/// Adds the fields that the variable's `coordinates` attribute names besides its positions, such as
/// a date, a height or a forecast's lead time.
void add_named_coordinates(const FieldInfo& variable, const Dataset& data, Output& output) {
  const bool is_series = data.paths.size() > 1 && Grid{data.axes}.find(Role::time);
  for (const std::string_view name : io::words(attribute(variable.attributes, "coordinates"))) {
    const FieldPtr field = data.find(name);
    if (!field || data.find_axis(name) || field->grid().rank() > 1 ||
        !io::lies_within(field->grid(), output.info.grid)) {
      continue;
    }
    const auto is_it = [&](auto part) {
      return variable.geometry.*part && (variable.geometry.*part)->name() == name;
    };
    const bool describes_bands =
        field->grid().find(Role::band) != nullptr && (name == "fwhm" || name == "good_wavelengths");
    // A single value in a series of files is only that of the first.
    const bool is_stale =
        is_series && field->grid().rank() == 0 &&
        (field->info().units.find(" since ") != std::string::npos ||
         attribute(field->info().attributes, "standard_name") == "forecast_period");
    if (std::ranges::any_of(kGeometryParts, is_it) || describes_bands || is_stale) continue;
    const std::string_view bounds = attribute(field->info().attributes, "bounds");
    output.coordinates.push_back({field, bounds.empty() ? nullptr : data.find(bounds)});
  }
}

/// The date, level or wavelength at which a part of a variable was taken.
void add_pinned_coordinates(const Field& part, Output& output) {
  for (const Pin* pin = part.pin(); pin != nullptr; pin = pin->parent->pin()) {
    const Axis& axis = *pin->parent->grid().axes[pin->dimension];
    if (axis.values.empty() || output.info.grid.position(axis.name)) continue;
    const FieldInfo info{axis.name,      {},         Precision::f64,
                         axis.long_name, axis.units, axis.attributes};
    output.coordinates.push_back({memory_field(info, std::vector{axis.values[pin->index]})});
  }
}

/// What is computed from coordinates alone lies on the same map as the variables on its x and y.
void borrow_projection(const Dataset& data, FieldInfo& info) {
  const GroundPtr own = Ground::of(info);
  if (own->projection() != nullptr) return;
  for (const FieldPtr& variable : data.variables) {
    const Grid& grid = variable->grid();
    if (grid.find(Role::x) != info.grid.find(Role::x) ||
        grid.find(Role::y) != info.grid.find(Role::y))
      continue;
    const GroundPtr ground = Ground::of(variable->info());
    const MapPlacement* map = ground->projection();
    if (map != nullptr && map->gives_positions &&
        (!own->longitude() || own->longitude()->id() == ground->longitude()->id()))
      return place_on_map(info.geometry, ground->plane(), *map);
  }
}

}  // namespace

Output output_of(const Expr& value, const Grid& grid, const DatasetPtr& data) {
  Output output{.info = {.grid = grid, .precision = value->precision}, .source = data};
  FieldInfo& info = output.info;
  if (value->field) {
    info.long_name = value->field->info().long_name;
    info.units = value->field->info().units;
    info.attributes = value->field->info().attributes;
    add_pinned_coordinates(*value->field, output);
  }
  if (value->quantity) {
    const FieldInfo& own = value->quantity->info();
    for (const char* key : {"standard_name", "calendar"}) {
      if (attribute(info.attributes, key).empty() && !attribute(own.attributes, key).empty())
        info.attributes.push_back({key, std::string(attribute(own.attributes, key))});
    }
  }
  if (info.units.empty()) info.units = units_of(value);
  if (is_temperature_unit(info.units) && is_difference(value))
    info.attributes.push_back({"units_metadata", "temperature: difference"});
  if (!value->main_field) return output;
  const FieldInfo& like = value->main_field->info();
  info.geometry = like.geometry;
  borrow_projection(*data, info);
  add_named_coordinates(like, *data, output);
  // Whether a date is that of a mean or of a snapshot holds for whatever is computed from it.
  const AxisPtr time = grid.find(Role::time);
  if (time && time == like.grid.find(Role::time) &&
      attribute(info.attributes, "cell_methods").empty()) {
    info.attributes.push_back(
        {"cell_methods", methods_along(attribute(like.attributes, "cell_methods"), *time)});
  }
  return output;
}

}  // namespace sounder
