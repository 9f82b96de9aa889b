#include "core/geo/rings.h"

#include <cmath>

#include "core/geo/graticule.h"
#include "core/geo/map_constants.h"

namespace sounder {
namespace {

/// In degrees: shorter steps look straight on any map.
constexpr double kStraightStep = 1;

/// Clips a ring at the line where the coordinate `side` equals `edge`. It keeps the part with
/// larger coordinates if `sign` is positive, else that with smaller ones.
Polyline clip_ring_at_edge(const Polyline& ring, double Point::*side, double edge, double sign) {
  Polyline kept;
  for (std::size_t n = 1; n < ring.size(); ++n) {
    const Point a = ring[n - 1];
    const Point b = ring[n];
    const bool starts_in = sign * a.*side >= sign * edge;
    if (starts_in) kept.push_back(a);
    if (starts_in == (sign * b.*side >= sign * edge)) continue;
    const double share = (edge - a.*side) / (b.*side - a.*side);
    kept.push_back({std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)});
    kept.back().*side = edge;
  }
  if (!kept.empty()) kept.push_back(kept.front());
  return kept;
}

bool encloses(const GeoLine& ring, LonLat place) {
  bool odd = false;
  for (std::size_t n = 1; n < ring.size(); ++n) {
    const LonLat a = ring[n - 1];
    const LonLat b = ring[n];
    if ((a.latitude > place.latitude) == (b.latitude > place.latitude)) continue;
    const double share = (place.latitude - a.latitude) / (b.latitude - a.latitude);
    const double east = std::lerp(a.longitude, b.longitude, share) - place.longitude;
    // The edge crosses the ray once for each 360° that it lies away.
    odd ^= static_cast<Index>(std::floor(east / 360)) % 2 != 0;
  }
  return odd;
}

/// What lies behind the globe is moved out to its rim. That turns a ring round the far centre
/// inside out, which one more ring round the whole globe undoes.
std::vector<Polyline> rings_on_globe(const GeoLine& ring, const MapProjection& map) {
  using map_constants::kRadius;
  Polyline drawn;
  bool is_seen = false;
  for (const LonLat place : in_steps(ring, kStraightStep)) {
    const Point at = map.project(place);
    if (map.cosine_from_centre(place) >= 0) {
      drawn.push_back(at);
      is_seen = true;
      continue;
    }
    const double end = std::atan2(at.y, at.x);
    const double swing =
        drawn.empty()
            ? 0
            : std::remainder(end - std::atan2(drawn.back().y, drawn.back().x), 360 * kDegree);
    const int steps = 1 + static_cast<int>(std::abs(swing) / kDegree);
    for (int left = steps - 1; left >= 0; --left) {
      const double angle = end - swing * left / steps;
      drawn.push_back({kRadius * std::cos(angle), kRadius * std::sin(angle)});
    }
  }
  const auto holds = [&](double east, double north) {
    return encloses(ring, {map.central_longitude + east, std::clamp(north, -89.9999, 89.9999)});
  };
  if (!is_seen) return std::vector(holds(0, map.central_latitude) ? 1 : 0, map_outline(map));
  if (!holds(180, -map.central_latitude)) return {drawn};
  return {drawn, map_outline(map)};
}

}  // namespace

GeoLine without_jumps(GeoLine line) {
  for (std::size_t n = 1; n < line.size(); ++n)
    line[n].longitude = wrap_longitude(line[n].longitude, line[n - 1].longitude - 180);
  return line;
}

GeoLine in_steps(const GeoLine& line, double longest) {
  GeoLine finer;
  finer.reserve(line.size());
  for (const LonLat to : line) {
    const LonLat from = finer.empty() ? to : finer.back();
    const double steps = std::ceil(
        std::max(std::abs(to.longitude - from.longitude), std::abs(to.latitude - from.latitude)) /
        longest);
    for (int step = 1; step < steps; ++step) {
      finer.push_back({std::lerp(from.longitude, to.longitude, step / steps),
                       std::lerp(from.latitude, to.latitude, step / steps)});
    }
    finer.push_back(to);
  }
  return finer;
}

GeoLine closed_over_pole(GeoLine ring) {
  if (ring.empty() || std::abs(ring.back().longitude - ring.front().longitude) < 180) return ring;
  const LonLat first = ring.front();
  double northing = 0;
  for (const LonLat place : ring) northing += place.latitude;
  const double pole = std::copysign(90, northing);
  ring.insert(ring.end(), {{ring.back().longitude, pole}, {first.longitude, pole}, first});
  return ring;
}

Polyline ring_within(Polyline ring, const MapWindow& box) {
  if (std::ranges::all_of(ring, [&](Point at) { return box.holds(at); })) return ring;
  ring = clip_ring_at_edge(clip_ring_at_edge(ring, &Point::x, box.x0, 1), &Point::x, box.x1, -1);
  return clip_ring_at_edge(clip_ring_at_edge(ring, &Point::y, box.y0, 1), &Point::y, box.y1, -1);
}

std::vector<GeoLine> rings_within(const GeoLine& ring, const GeoRange& range) {
  GeoRange own{INFINITY, -INFINITY, INFINITY, -INFINITY};
  for (const LonLat place : ring) own.include(place);
  if (!(own.south < range.north && own.north > range.south)) return {};
  std::vector<GeoLine> parts;
  for (auto turn = static_cast<int>(std::floor((range.west - own.east) / 360)) + 1;
       own.west + 360 * turn < range.east; ++turn) {
    Polyline flat;
    flat.reserve(ring.size());
    for (const LonLat place : ring) flat.push_back({place.longitude + 360 * turn, place.latitude});
    flat = ring_within(std::move(flat), {range.west, range.east, range.south, range.north});
    if (flat.empty()) continue;
    GeoLine& part = parts.emplace_back();
    for (const Point at : flat) part.push_back({at.x, at.y});
  }
  return parts;
}

std::vector<Polyline> rings_on_map(const GeoLine& ring, const MapProjection& map,
                                   const GeoRange& range) {
  const bool is_whole = range.east - range.west > 359.999;
  if (map.kind == Projection::orthographic && is_whole) return rings_on_globe(ring, map);
  // A polar map has no seam to cut a ring along.
  const bool stays_whole = map.is_polar() && is_whole;
  std::vector<Polyline> rings;
  std::vector<GeoLine> parts;
  if (stays_whole) {
    GeoLine& part = parts.emplace_back(ring);
    const auto [least, most] = map.latitudes();
    for (LonLat& place : part) place.latitude = std::clamp(place.latitude, least, most);
  } else {
    parts = rings_within(ring, range);
  }
  for (const GeoLine& part : parts) {
    Polyline& drawn = rings.emplace_back();
    for (const LonLat place : in_steps(part, kStraightStep)) drawn.push_back(map.project(place));
  }
  return rings;
}

}  // namespace sounder
