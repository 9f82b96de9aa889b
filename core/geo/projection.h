#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/geo/degrees.h"
#include "core/geo/map_types.h"

namespace sounder {

/// The polar maps are stereographic and end at the equator. The equal-area map is Equal Earth.
/// Lambert's conformal cone touches the globe at the central latitude.
enum class Projection : std::uint8_t {
  plate_carree,
  north_polar,
  south_polar,
  equal_area,
  robinson,
  mollweide,
  orthographic,
  lambert
};

/// In degrees; west <= east and south <= north.
struct GeoRange {
  double west = 0;
  double east = 0;
  double south = 0;
  double north = 0;

  void include(LonLat place) {
    *this = {std::min(west, place.longitude), std::max(east, place.longitude),
             std::min(south, place.latitude), std::max(north, place.latitude)};
  }
};

/// A map of the sphere. In plate carrée x and y are longitude and latitude. The other maps are
/// centred on (0, 0), and their unit is the length of a degree of a great circle.
struct MapProjection {
  Projection kind = Projection::plate_carree;
  /// The map's seam lies 180° from this meridian. On a polar map this meridian points down from the
  /// north pole and up from the south pole.
  double central_longitude = 0;
  /// The latitude of the centre of an orthographic or a conic map; else 0.
  double central_latitude = 0;

  bool takes_latitude() const {
    return kind == Projection::orthographic || kind == Projection::lambert;
  }
  bool has_straight_parallels() const { return !is_polar() && !takes_latitude(); }
  /// Whether it is cut open along the meridian opposite its centre.
  bool has_seam() const { return !is_polar() && kind != Projection::orthographic; }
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

  /// The southernmost and the northernmost latitude that it may show.
  std::pair<double, double> latitudes() const;
  /// The cosine of the angle between a place and the middle of an orthographic map; below 0 behind
  /// the globe.
  double cosine_from_centre(LonLat place) const;

  /// A conic map, seen as one of the north: a parallel lies `radius` · tan(colatitude / 2) ^
  /// `power` from the apex, which is `apex` above the centre. `sign` is -1 if y and latitudes are
  /// mirrored.
  struct Cone {
    double sign;
    double power;
    double radius;
    double apex;
  };
  Cone cone() const;

  /// A horizontal line of a map with straight parallels, along which x = centre + scale · (degrees
  /// east of the central longitude).
  struct Parallel {
    double latitude;
    double centre;
    double scale;
  };
  std::optional<Parallel> parallel_at(double y) const;

  bool operator==(const MapProjection&) const = default;
};

/// A map of that kind, centred to suit data that lie in `range`.
MapProjection map_for(const GeoRange& range, Projection kind);

}  // namespace sounder
