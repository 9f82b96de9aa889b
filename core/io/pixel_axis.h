#pragma once

#include <algorithm>
#include <array>

#include "core/data/axis.h"
#include "core/io/metadata.h"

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

/// Gives a raster's axes their map coordinates by `t`, as in `Georeference::transform`. Returns
/// false if they go on counting pixels, with a notice: `if_turned` for an image that is turned.
inline bool place_pixels(Axis& x, Axis& y, const std::array<double, 6>& t,
                         std::string_view if_turned, Notices& notices) {
  // No real image has a longer side, and coordinates take memory.
  constexpr Index kLongestSide = 1 << 22;
  if (t[2] != 0 || t[4] != 0) {
    notices.emplace_back(if_turned);
    return false;
  }
  if (std::max(x.size, y.size) > kLongestSide) {
    notices.emplace_back("The image is too long for map coordinates; x and y count pixels.");
    return false;
  }
  set_coordinates(x, t[0], t[1]);
  set_coordinates(y, t[3], t[5]);
  return true;
}

/// As longitude and latitude if `geographic`; else as easting and northing, in `units`.
inline void name_map_axes(Axis& x, Axis& y, bool geographic, std::string_view units) {
  x.long_name = geographic ? "longitude" : "easting";
  y.long_name = geographic ? "latitude" : "northing";
  x.units = geographic ? "degrees_east" : units;
  y.units = geographic ? "degrees_north" : units;
}

}  // namespace sounder::io
