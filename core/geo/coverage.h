#pragma once

#include <cmath>

#include "core/geo/cell_locator.h"
#include "core/geo/graticule.h"

namespace sounder {

/// Finds how much of a map a grid covers.
class MapCoverage {
 public:
  explicit MapCoverage(const MapProjection& map) : map_(map) {}

  void add(LonLat place) {
    if (const auto point = map_.forward(place.longitude, place.latitude)) extent_.include(*point);
  }

  /// Returns the extent. It also probes the map's edge, since cells that the edge cuts have no
  /// corner on it.
  MapWindow finish(const CellLocator& locator) {
    const MapWindow whole = map_.bounds();
    // A globe keeps its size while it turns.
    if (map_.kind == Projection::orthographic) return whole;
    const double middle = (whole.x0 + whole.x1) / 2;
    constexpr double kInside = 1 - 1e-9;
    for (const MapPoint& point : map_outline(map_)) {
      if (locator.find(middle + (point.x - middle) * kInside, point.y * kInside) >= 0)
        extent_.include(point);
    }
    return extent_.x0 < extent_.x1 && extent_.y0 < extent_.y1 ? extent_ : whole;
  }

 private:
  MapProjection map_;
  MapWindow extent_{INFINITY, -INFINITY, INFINITY, -INFINITY};
};

}  // namespace sounder
