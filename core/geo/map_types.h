#pragma once

#include <algorithm>
#include <vector>

#include "core/data/types.h"

namespace sounder {

/// In degrees east and north.
struct LonLat {
  double longitude = 0;
  double latitude = 0;
};

using GeoLine = std::vector<LonLat>;

using MapPoint = Point;

using Polyline = std::vector<MapPoint>;

/// A picture's left, right, bottom and top edges. Either pair may descend, as depth does.
struct MapWindow {
  double x0 = 0;
  double x1 = 0;
  double y0 = 0;
  double y1 = 0;

  /// The centre of a column, from the left, in a picture of `width` pixels.
  double column_x(int column, int width) const { return x0 + (x1 - x0) * (column + 0.5) / width; }
  /// The centre of a row, from the top.
  double row_y(int row, int height) const { return y1 + (y0 - y1) * (row + 0.5) / height; }
  MapWindow ascending() const {
    return {std::min(x0, x1), std::max(x0, x1), std::min(y0, y1), std::max(y0, y1)};
  }
  // `holds` and `include` need an ascending window.
  bool holds(MapPoint at) const { return at.x >= x0 && at.x <= x1 && at.y >= y0 && at.y <= y1; }
  void include(MapPoint at) {
    *this = {std::min(x0, at.x), std::max(x1, at.x), std::min(y0, at.y), std::max(y1, at.y)};
  }
  bool operator==(const MapWindow&) const = default;
};

}  // namespace sounder
