#pragma once

#include "core/data/axis.h"

namespace sounder::io {

/// Gives a raster's axis the map coordinates of its pixels' centres, from the outer edge of the
/// first and the step between them.
inline void set_coordinates(Axis& axis, double corner, double step) {
  axis.points_down = false;
  axis.values.resize(axis.size);
  for (Index i = 0; i < axis.size; ++i) axis.values[i] = corner + (i + 0.5) * step;
  // One coordinate can't tell how wide its cell is.
  if (axis.size == 1) axis.bounds = {corner, corner + step};
}

/// As longitude and latitude if `geographic`; else as easting and northing, in `units`.
inline void name_map_axes(Axis& x, Axis& y, bool geographic, std::string_view units) {
  x.long_name = geographic ? "longitude" : "easting";
  y.long_name = geographic ? "latitude" : "northing";
  x.units = geographic ? "degrees_east" : units;
  y.units = geographic ? "degrees_north" : units;
}

}  // namespace sounder::io
