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

template <std::size_t N>
double polynomial(const std::array<double, N>& factors, double x) {
  double sum = 0;
  for (std::size_t n = N; n-- > 0;) sum = sum * x + factors.at(n);
  return sum;
}

/// π less twice the angle θ for which 2θ + sin 2θ = π sin |latitude|.
double mollweide_rest(double latitude) {
  const double wanted = std::numbers::pi * (1 - std::abs(std::sin(latitude * kDegree)));
  double rest = std::cbrt(6 * wanted);
  for (int step = 0; step < kMollweideSteps; ++step)
    rest -= (rest - std::sin(rest) - wanted) / std::max(1 - std::cos(rest), 1e-3);
  return rest;
}

/// For a map with straight parallels: x for one degree east of the centre, and y.
MapPoint straight_parallel(Projection kind, double latitude) {
  if (kind == Projection::robinson) {
    const double squared = latitude * kDegree * latitude * kDegree;
    return {polynomial(kRobinsonLength, squared), latitude * polynomial(kRobinsonHeight, squared)};
  }
  if (kind == Projection::mollweide) {
    const double half = mollweide_rest(latitude) / 2;
    return {2 * std::numbers::sqrt2 / std::numbers::pi * std::sin(half),
            std::copysign(std::numbers::sqrt2 * kRadius * std::cos(half), latitude)};
  }
  const double t = std::asin(kSinPole * std::sin(latitude * kDegree));
  return {equal_earth_scale(t), kRadius * equal_earth_y(t)};
}

double latitude_at_height(Projection kind, double y) {
  if (kind == Projection::robinson) {
    double low = -90;
    double high = 90;
    for (int step = 0; step < 48; ++step)
      (straight_parallel(kind, (low + high) / 2).y < y ? low : high) = (low + high) / 2;
    return (low + high) / 2;
  }
  double sine = 0;
  if (kind == Projection::mollweide) {
    const double twice = 2 * std::asin(std::clamp(y / std::numbers::sqrt2 / kRadius, -1.0, 1.0));
    sine = (twice + std::sin(twice)) / std::numbers::pi;
  } else {
    double t = y / kRadius / kA1;
    for (int step = 0; step < 6; ++step)
      t -= (equal_earth_y(t) - y / kRadius) / equal_earth_slope(t);
    sine = std::sin(t) / kSinPole;
  }
  return std::asin(std::clamp(sine, -1.0, 1.0)) / kDegree;
}

std::optional<LonLat> place_on_globe(const MapProjection& map, double x, double y) {
  const double right = x / kRadius;
  const double up = y / kRadius;
  if (!(right * right + up * up <= 1)) return std::nullopt;
  const double near = std::sqrt(1 - right * right - up * up);
  const double sine = std::sin(map.central_latitude * kDegree);
  const double cosine = std::cos(map.central_latitude * kDegree);
  const LonLat place = to_lon_lat({near * cosine - up * sine, right, near * sine + up * cosine});
  return LonLat{map.central_longitude + place.longitude, place.latitude};
}

std::optional<LonLat> place_on_cone(const MapProjection& map, double x, double y) {
  const auto [sign, power, radius, apex] = map.cone();
  const double down = apex - sign * y;
  const double east = std::atan2(x, down) / kDegree / power;
  const double latitude =
      90 - 2 * std::atan(std::pow(std::hypot(x, down) / radius, 1 / power)) / kDegree;
  if (!(std::abs(east) <= 180 && latitude >= -kConeReach)) return std::nullopt;
  return LonLat{map.central_longitude + east, sign * latitude};
}

/// The range that the window shows, estimated from a lattice over the window, with a margin for
/// what lies between its points.
std::optional<GeoRange> sampled_range(const MapProjection& map, const MapWindow& w) {
  constexpr int kSteps = 32;
  GeoRange range{INFINITY, -INFINITY, INFINITY, -INFINITY};
  const double middle = map.central_longitude;
  bool reaches_edge = false;
  for (int j = 0; j <= kSteps; ++j) {
    for (int i = 0; i <= kSteps; ++i) {
      const auto place = map.inverse(std::lerp(w.x0, w.x1, 1.0 * i / kSteps),
                                     std::lerp(w.y0, w.y1, 1.0 * j / kSteps));
      reaches_edge = reaches_edge || !place;
      if (place) range.include(*place);
    }
  }
  const auto [least, most] = map.latitudes();
  if (reaches_edge) return GeoRange{middle - 180, middle + 180, least, most};
  const double across = 0.02 * (range.east - range.west);
  const double up = 0.02 * (range.north - range.south);
  range = {std::max(range.west - across, middle - 180), std::min(range.east + across, middle + 180),
           std::max(range.south - up, least), std::min(range.north + up, most)};
  for (const double pole : {-90.0, 90.0}) {
    const std::optional<MapPoint> at = map.forward(middle, pole);
    if (!at || !w.holds(*at)) continue;
    range.include({middle - 180, pole});
    range.include({middle + 180, pole});
  }
  return range;
}

double hemisphere(Projection kind) { return kind == Projection::south_polar ? -1 : 1; }

/// The latitude at that distance from the centre of a polar map, counted positive towards the map's
/// pole.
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
  if (has_straight_parallels()) {
    const MapPoint unit = straight_parallel(kind, place.latitude);
    return {east * unit.x, unit.y};
  }
  if (kind == Projection::orthographic) {
    const Vector at = to_vector({wrap_longitude(east, -180), place.latitude});
    const double tilt = central_latitude * kDegree;
    return {kRadius * at.y, kRadius * (at.z * std::cos(tilt) - at.x * std::sin(tilt))};
  }
  if (kind == Projection::lambert) {
    const auto [sign, power, radius, apex] = cone();
    const double distance =
        radius * std::pow(std::tan((90 - sign * place.latitude) * kDegree / 2), power);
    const double bearing = power * east * kDegree;
    return {distance * std::sin(bearing), sign * (apex - distance * std::cos(bearing))};
  }
  const double sign = hemisphere(kind);
  const double distance = kPolarRim * std::tan((90 - sign * place.latitude) * kDegree / 2);
  return {distance * std::sin(east * kDegree), -sign * distance * std::cos(east * kDegree)};
}

std::optional<MapPoint> MapProjection::forward(double longitude, double latitude) const {
  if (!std::isfinite(longitude) || !(std::abs(latitude) <= 90)) return std::nullopt;
  if (latitude < latitudes().first || latitude > latitudes().second) return std::nullopt;
  if (kind == Projection::orthographic && cosine_from_centre({longitude, latitude}) < 0)
    return std::nullopt;
  return project({wrap_longitude(longitude, central_longitude - 180), latitude});
}

std::pair<double, double> MapProjection::latitudes() const {
  if (kind == Projection::orthographic)
    return {std::max(central_latitude - 90, -90.0), std::min(central_latitude + 90, 90.0)};
  if (has_straight_parallels()) return {-90, 90};
  const double beyond = is_polar() ? 0 : kConeReach;
  const bool is_northern = (is_polar() ? hemisphere(kind) : cone().sign) > 0;
  return is_northern ? std::pair(-beyond, 90.0) : std::pair(-90.0, beyond);
}

double MapProjection::cosine_from_centre(LonLat place) const {
  const double latitude = place.latitude * kDegree;
  return std::sin(central_latitude * kDegree) * std::sin(latitude) +
         std::cos(central_latitude * kDegree) * std::cos(latitude) *
             std::cos((place.longitude - central_longitude) * kDegree);
}

MapProjection::Cone MapProjection::cone() const {
  // The latitude is clamped, since a cone that touched the equator would be a cylinder.
  const double touch = std::clamp(std::abs(central_latitude), 1.0, 89.0) * kDegree;
  const double power = std::sin(touch);
  const double apex = kRadius / std::tan(touch);
  return {central_latitude < 0 ? -1.0 : 1.0, power,
          apex / std::pow(std::tan(std::numbers::pi / 4 - touch / 2), power), apex};
}

std::optional<MapProjection::Parallel> MapProjection::parallel_at(double y) const {
  if (!has_straight_parallels()) return std::nullopt;
  if (kind == Projection::plate_carree) {
    if (!(std::abs(y) <= 90)) return std::nullopt;
    return Parallel{y, central_longitude, 1};
  }
  if (!(std::abs(y) <= bounds().y1)) return std::nullopt;
  const double latitude = latitude_at_height(kind, y);
  return Parallel{latitude, 0, std::max(straight_parallel(kind, latitude).x, 1e-12)};
}

std::optional<LonLat> MapProjection::inverse(double x, double y) const {
  if (kind == Projection::orthographic) return place_on_globe(*this, x, y);
  if (kind == Projection::lambert) return place_on_cone(*this, x, y);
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
  if (kind == Projection::orthographic) return {-kRadius, kRadius, -kRadius, kRadius};
  if (kind == Projection::lambert) {
    MapWindow all;
    for (const double latitude : {latitudes().first, latitudes().second}) {
      for (int east = -180; east <= 180; ++east)
        all.include(project({central_longitude + east, latitude}));
    }
    return all;
  }
  const double top = project({central_longitude, 90}).y;
  return {project({central_longitude - 180, 0}).x, project({central_longitude + 180, 0}).x, -top,
          top};
}

std::optional<GeoRange> MapProjection::visible_range(const MapWindow& window) const {
  const MapWindow w = window.ascending();
  if (is_polar()) return polar_range(*this, w);
  if (takes_latitude()) return sampled_range(*this, w);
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

MapProjection map_for(const GeoRange& range, Projection kind) {
  MapProjection map{kind, (range.west + range.east) / 2};
  const bool goes_round = range.east - range.west >= 270;
  if (map.is_polar() && goes_round) map.central_longitude = 0;
  if (!map.takes_latitude()) return map;
  map.central_latitude = std::round((range.south + range.north) / 2);
  if (range.north - range.south > 120) {
    map.central_latitude = kind == Projection::lambert ? 45 : 20;
  } else if (goes_round && kind == Projection::orthographic && range.south * range.north > 0) {
    map.central_latitude = std::copysign(90, range.north);
  }
  return map;
}

}  // namespace sounder
