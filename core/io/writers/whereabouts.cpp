#include "core/io/writers/whereabouts.h"

#include "core/data/units.h"
#include "core/geo/vertical.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"
#include "core/io/time/steps.h"
#include "core/io/time/time_axis.h"

namespace sounder::io {

Whereabouts whereabouts(const FieldInfo& info) {
  const auto adds_to_axes = [&](const FieldPtr& field) {
    return field && lies_within(field->grid(), info.grid) && !info.grid.position(field->name());
  };
  Whereabouts where{Ground::of(info)};
  if (adds_to_axes(where.ground->longitude()) && adds_to_axes(where.ground->latitude())) {
    where.longitude = where.ground->longitude();
    where.latitude = where.ground->latitude();
  }
  if (const Vertical vertical(info); vertical.follows_terrain() && adds_to_axes(vertical.depth()))
    where.depth = vertical.depth();
  // The levels of a profile may say it already.
  const AxisPtr levels = info.grid.find(Role::z);
  if (where.depth && levels && where.depth->grid().rank() == 1 && in_metres(levels->units))
    where.depth = nullptr;
  if (adds_to_axes(where.ground->time())) where.time = where.ground->time();
  return where;
}

std::string scene_date_of(const Output& output) {
  if (!output.source || Grid{output.source->axes}.find(Role::time)) return "";
  const std::string_view own = attribute(output.source->attributes, "acquisition time");
  return std::string(own.empty() ? attribute(output.source->attributes, "time_coverage_start")
                                 : own);
}

std::string single_date_of(const Output& output) {
  if (const AxisPtr time = output.info.grid.find(Role::time)) {
    const Range kept = output.box[*output.info.grid.position(time->name)];
    return kept.count == 1 && date_units_of(*time) ? time->labels[kept.begin] : "";
  }
  for (const Output::Coordinate& own : output.coordinates) {
    const FieldInfo& info = own.field->info();
    const auto units = time_units(info.units, info.attributes);
    if (info.grid.rank() > 0 || !units ||
        attribute(info.attributes, "standard_name") == "forecast_reference_time") {
      continue;
    }
    if (const auto instant = units->instant(read_values(*own.field, {})[0]))
      return format_instants({*instant}, units->calendar)[0];
  }
  return scene_date_of(output);
}

}  // namespace sounder::io
