#include "views/figure/axis_labels.h"

#include "core/data/units.h"
#include "core/io/time/time_axis.h"
#include "core/lang/lexer.h"
#include "core/state/planes.h"
#include "views/figure/ticks.h"

namespace sounder {

Scale axis_scale(const AxisPtr& axis) {
  Scale scale{caption(axis->name, axis->long_name, axis->units)};
  scale.expression = quote_name(axis->name);
  if (is_longitude(*axis)) {
    scale.ticks = Scale::Ticks::longitudes;
    scale.is_circle = true;
    scale.label = axis->long_name.empty() ? "Longitude" : axis->long_name;
  } else if (is_latitude(*axis)) {
    scale.ticks = Scale::Ticks::latitudes;
    scale.label = axis->long_name.empty() ? "Latitude" : axis->long_name;
  } else if (axis->role == Role::z && axis->long_name.empty() && in_metres(axis->units)) {
    scale.label = caption(axis->points_down ? "Depth" : axis->name, "", axis->units);
  } else if (!axis->labels.empty() && (axis->role == Role::time || axis->role == Role::other)) {
    scale.dates = axis;
    // A long name such as "time since initialization" describes the stored numbers, and would
    // mislabel ticks that show dates.
    scale.label = time_units(axis->units, axis->attributes)
                      ? "Time"
                      : caption(axis->name, axis->long_name, "");
  }
  return scale;
}

std::string coordinate_text(const Dataset& data, const std::string& field, const Axis& axis) {
  const std::string name = quote_name(axis.name);
  return data.find_axis(axis.name) ? name : "coordinate(" + field + ", along: " + name + ")";
}

std::string cell_noun(const Expr& field) {
  return field->main_field && lies_at_points(*field->main_field) ? "point" : "cell";
}

std::string with_units(double value, const Expr& field) {
  const std::string units =
      field->field && kernel::present(value) ? field->field->info().units : "";
  return format_value(value) + (units.empty() ? "" : " " + units);
}

}  // namespace sounder
