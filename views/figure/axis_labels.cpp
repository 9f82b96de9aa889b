#include "views/figure/axis_labels.h"

#include "core/data/units.h"
#include "core/geo/graticule.h"
#include "core/lang/lexer.h"
#include "views/figure/ticks.h"

namespace sounder {

Scale axis_scale(const AxisPtr& axis) {
  Scale scale{caption(axis->name, axis->long_name, axis->units)};
  scale.expression = quote_name(axis->name);
  if (is_longitude(*axis)) {
    scale.ticks = Scale::Ticks::longitudes;
    scale.is_circle = true;
    if (axis->long_name.empty()) scale.label = "Longitude";
  } else if (is_latitude(*axis)) {
    scale.ticks = Scale::Ticks::latitudes;
    if (axis->long_name.empty()) scale.label = "Latitude";
  } else if (axis->role == Role::z && axis->long_name.empty() && in_metres(axis->units)) {
    scale.label = caption(axis->points_down ? "Depth" : axis->name, "", axis->units);
  } else if (axis->role == Role::time && !axis->labels.empty()) {
    scale.dates = axis;
    scale.label = caption(axis->name, axis->long_name, "");
  }
  return scale;
}

std::string describe_position(const Cells& cells) {
  std::string text;
  for (std::size_t d = 0; d < cells.box.size(); ++d) {
    if (cells.box[d].count != 1) continue;
    const Axis& axis = *cells.grid.axes[d];
    const Index i = cells.box[d].begin;
    if (!text.empty()) text += ", ";
    if (is_longitude(axis)) {
      text += format_longitude(axis.value(i), 0.01);
    } else if (is_latitude(axis)) {
      text += format_latitude(axis.value(i), 0.01);
    } else {
      const bool telling = !axis.units.empty() && (axis.role == Role::z || axis.role >= Role::time);
      const bool dated = axis.role == Role::time && !axis.labels.empty();
      text += (telling || dated ? "" : axis.name + " ") + axis.label(i);
    }
  }
  return text;
}

std::string with_units(double value, const Expr& field) {
  const std::string units =
      field->field && kernel::present(value) ? field->field->info().units : "";
  return format_value(value) + (units.empty() ? "" : " " + units);
}

}  // namespace sounder
