#pragma once

#include <cmath>
#include <numbers>
#include <span>

#include "core/data/broadcast.h"
#include "core/data/repeated.h"
#include "core/geo/map_types.h"

namespace sounder {

/// In metres.
constexpr double kEarthRadius = 6371e3;
/// In radians.
constexpr double kDegree = std::numbers::pi / 180;

/// The same meridian, from `west` up to but not including `west + 360`.
inline double wrap_longitude(double longitude, double west) {
  return longitude - 360 * std::floor((longitude - west) / 360);
}

/// From the Earth's centre: x points to 0°E on the equator, z to the north pole.
struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;

  bool is_missing() const { return std::isnan(x); }
  bool operator==(const Vector&) const = default;
};

constexpr Vector kNowhere{NAN, NAN, NAN};

inline Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vector operator*(double s, Vector a) { return {s * a.x, s * a.y, s * a.z}; }
inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vector a) { return std::sqrt(dot(a, a)); }
inline Vector normalised(Vector a) { return (1 / length(a)) * a; }

/// Missing for coordinates that are missing or can't be a place.
inline Vector to_vector(LonLat place) {
  if (!(std::abs(place.latitude) <= 90.001 && std::abs(place.longitude) <= 720)) return kNowhere;
  const double lon = place.longitude * kDegree;
  const double lat = place.latitude * kDegree;
  return {std::cos(lat) * std::cos(lon), std::cos(lat) * std::sin(lon), std::sin(lat)};
}

inline LonLat to_lon_lat(Vector v) {
  return {std::atan2(v.y, v.x) / kDegree, std::atan2(v.z, std::hypot(v.x, v.y)) / kDegree};
}

/// In steradians, positive if the unit vectors run anticlockwise (Van Oosterom and Strackee).
inline double triangle_area(Vector a, Vector b, Vector c) {
  return 2 * std::atan2(dot(a, cross(b - a, c - a)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
}

/// In m², between great circles through the unit vectors.
inline double polygon_area(std::span<const Vector> corners) {
  double sum = 0;
  for (std::size_t n = 2; n < corners.size(); ++n)
    sum += triangle_area(corners[0], corners[n - 1], corners[n]);
  return std::abs(sum) * kEarthRadius * kEarthRadius;
}

/// The places of the cells of `box` on `grid`.
inline std::vector<Vector> read_vectors(const Field& longitude, const Field& latitude,
                                        const Grid& grid, const Box& box) {
  const std::vector<double> east = read_broadcast(longitude, grid, box);
  const std::vector<double> north = read_broadcast(latitude, grid, box);
  std::vector<Vector> vectors(east.size());
  in_parallel(std::ssize(east), [&](Range part) {
    for (Index n = part.begin; n < part.end(); ++n) vectors[n] = to_vector({east[n], north[n]});
  });
  return vectors;
}

}  // namespace sounder
