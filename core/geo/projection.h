#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/geo/degrees.h"
#include "core/geo/map_types.h"

namespace sounder {

/// The polar maps are stereographic and end at the equator. The equal-area map is Equal Earth.
enum class Projection : std::uint8_t { plate_carree, north_polar, south_polar, equal_area };

/// In degrees; west <= east and south <= north.
struct GeoRange {
  double west = 0;
  double east = 0;
  double south = 0;
  double north = 0;
};

/// A map of the sphere. In plate carrée x and y are longitude and latitude. The other maps are
/// centred on (0, 0), and their unit is the length of a degree of a great circle.
struct MapProjection {
  Projection kind = Projection::plate_carree;
  /// The seam lies 180° from it. It points down from the north pole and up from the south pole.
  double central_longitude = 0;

  bool is_polar() const {
    return kind == Projection::north_polar || kind == Projection::south_polar;
  }
  /// Nothing for a place that the map doesn't show.
  std::optional<MapPoint> forward(double longitude, double latitude) const;
  /// Nothing beyond the map's edge. The longitude lies within 180° of the central one.
  std::optional<LonLat> inverse(double x, double y) const;
  /// The whole map.
  MapWindow bounds() const;
  /// The smallest range that holds all that `window` shows, or nothing if it misses the map.
  std::optional<GeoRange> visible_range(const MapWindow& window) const;

  /// `forward` without wrapping or checks, which tells the two sides of the seam apart.
  MapPoint project(LonLat place) const;

  /// A horizontal line of a map that isn't polar, along which x = centre + scale · (degrees
  /// east of the central longitude).
  struct Parallel {
    double latitude;
    double centre;
    double scale;
  };
  std::optional<Parallel> parallel_at(double y) const;

  bool operator==(const MapProjection&) const = default;
};

}  // namespace sounder
