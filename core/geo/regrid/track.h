#pragma once

#include <string_view>

#include "core/data/dataset.h"
#include "core/geo/map_types.h"

namespace sounder {

/// From "lon,lat lon,lat …", and back. Throws UsageError for fewer than `fewest`.
GeoLine parse_track(std::string_view track, std::size_t fewest = 2);
std::string format_track(const GeoLine& places);

/// Points of a track, whose longitudes don't jump.
struct TrackPoints {
  GeoLine places;
  /// Each point's distance from the start of the track.
  std::vector<double> km;
};

/// Points along great circles through `places`, which are among them, at most `step` radians apart.
/// Throws UsageError.
TrackPoints along_great_circles(const GeoLine& places, double step);

/// On the plane of `like`: how far along the track, in km, it passes through each cell. The other
/// cells are missing. Null if `like` is no map. Throws UsageError.
FieldPtr distance_along_track(std::string_view track, const FieldInfo& like);

/// Points along great circles through the places of "lon,lat lon,lat …", those included, and about
/// as far apart as the finest cells of `data`. They lie on an axis of that name, with their
/// distances in km. It reads a few positions. Throws UsageError, as when `like` is no map.
FieldInfo track_points(std::string_view track, const FieldInfo& like, const Dataset& data,
                       std::string axis);

}  // namespace sounder
