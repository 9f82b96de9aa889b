#include "core/geo/projection.h"

#include <fmt/core.h>

#include "core/geo/map_constants.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

using namespace map_constants;

double equal_earth_y(double t) {
  const double t2 = t * t;
  return t * (kA1 + kA2 * t2 + t2 * t2 * t2 * (kA3 + kA4 * t2));
}

double equal_earth_slope(double t) {
  const double t2 = t * t;
  return kA1 + 3 * kA2 * t2 + t2 * t2 * t2 * (7 * kA3 + 9 * kA4 * t2);
}

double equal_earth_scale(double t) { return std::cos(t) / (kSinPole * equal_earth_slope(t)); }

double hemisphere(Projection kind) { return kind == Projection::south_polar ? -1 : 1; }

/// Towards the map's own pole, at a distance from it.
double polar_latitude(double distance) {
  return 90 - 2 * std::atan(distance / kPolarRim) / kDegree;
}

std::optional<GeoRange> polar_range(const MapProjection& map, const MapWindow& w) {
  const double nearest = std::hypot(std::clamp(0.0, w.x0, w.x1), std::clamp(0.0, w.y0, w.y1));
  const double farthest = std::hypot(std::max(-w.x0, w.x1), std::max(-w.y0, w.y1));
  if (!(nearest < kPolarRim)) return std::nullopt;
  const double sign = hemisphere(map.kind);
  const double inner = sign * polar_latitude(nearest);
  const double outer = sign * polar_latitude(std::min(farthest, kPolarRim));
  GeoRange range{-180, 180, std::min(inner, outer), std::max(inner, outer)};
  if (nearest > 0) {
    const auto bearing = [&](double x, double y) { return std::atan2(x, -sign * y) / kDegree; };
    const double middle = bearing((w.x0 + w.x1) / 2, (w.y0 + w.y1) / 2);
    range.west = range.east = middle;
    for (const double x : {w.x0, w.x1}) {
      for (const double y : {w.y0, w.y1}) {
        const double corner = wrap_longitude(bearing(x, y), middle - 180);
        range.west = std::min(range.west, corner);
        range.east = std::max(range.east, corner);
      }
    }
  }
  range.west += map.central_longitude;
  range.east += map.central_longitude;
  return range;
}

}  // namespace

MapPoint MapProjection::project(LonLat place) const {
  if (kind == Projection::plate_carree) return {place.longitude, place.latitude};
  const double east = place.longitude - central_longitude;
  if (kind == Projection::equal_area) {
    const double t = std::asin(kSinPole * std::sin(place.latitude * kDegree));
    return {east * equal_earth_scale(t), kRadius * equal_earth_y(t)};
  }
  const double sign = hemisphere(kind);
  const double distance = kPolarRim * std::tan((90 - sign * place.latitude) * kDegree / 2);
  return {distance * std::sin(east * kDegree), -sign * distance * std::cos(east * kDegree)};
}

std::optional<MapPoint> MapProjection::forward(double longitude, double latitude) const {
  if (!std::isfinite(longitude) || !(std::abs(latitude) <= 90)) return std::nullopt;
  if (is_polar() && hemisphere(kind) * latitude < 0) return std::nullopt;
  return project({wrap_longitude(longitude, central_longitude - 180), latitude});
}

std::optional<MapProjection::Parallel> MapProjection::parallel_at(double y) const {
  if (is_polar()) return std::nullopt;
  if (kind == Projection::plate_carree) {
    if (!(std::abs(y) <= 90)) return std::nullopt;
    return Parallel{y, central_longitude, 1};
  }
  if (!(std::abs(y) <= bounds().y1)) return std::nullopt;
  double t = y / kRadius / kA1;
  for (int step = 0; step < 6; ++step) t -= (equal_earth_y(t) - y / kRadius) / equal_earth_slope(t);
  const double latitude = std::asin(std::clamp(std::sin(t) / kSinPole, -1.0, 1.0)) / kDegree;
  return Parallel{latitude, 0, equal_earth_scale(t)};
}

std::optional<LonLat> MapProjection::inverse(double x, double y) const {
  if (is_polar()) {
    const double distance = std::sqrt(x * x + y * y);
    if (!(distance <= kPolarRim)) return std::nullopt;
    const double sign = hemisphere(kind);
    return LonLat{central_longitude + std::atan2(x, -sign * y) / kDegree,
                  sign * polar_latitude(distance)};
  }
  const auto parallel = parallel_at(y);
  if (!parallel) return std::nullopt;
  const double east = (x - parallel->centre) / parallel->scale;
  if (!(std::abs(east) <= 180)) return std::nullopt;
  return LonLat{central_longitude + east, parallel->latitude};
}

MapWindow MapProjection::bounds() const {
  if (is_polar()) return {-kPolarRim, kPolarRim, -kPolarRim, kPolarRim};
  const double top = project({central_longitude, 90}).y;
  return {project({central_longitude - 180, 0}).x, project({central_longitude + 180, 0}).x, -top,
          top};
}

std::optional<GeoRange> MapProjection::visible_range(const MapWindow& window) const {
  const MapWindow w = window.ascending();
  if (is_polar()) return polar_range(*this, w);
  const double top = bounds().y1;
  const auto south = parallel_at(std::max(w.y0, -top));
  const auto north = parallel_at(std::min(w.y1, top));
  if (!south || !north) return std::nullopt;
  double west = 180;
  double east = -180;
  for (const Parallel& parallel : {*south, *north, *parallel_at(std::clamp(0.0, w.y0, w.y1))}) {
    west = std::min(west, (w.x0 - parallel.centre) / parallel.scale);
    east = std::max(east, (w.x1 - parallel.centre) / parallel.scale);
  }
  if (west >= 180 || east <= -180) return std::nullopt;
  return GeoRange{central_longitude + std::max(west, -180.0),
                  central_longitude + std::min(east, 180.0), south->latitude, north->latitude};
}

}  // namespace sounder
