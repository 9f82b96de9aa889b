#include "core/analysis/line_tracer.h"

#include <cmath>

#include "core/base/error.h"
#include "core/geo/rings.h"
#include "core/geo/sphere.h"

namespace sounder {

Polyline outline_of(Range columns, Range rows) {
  const auto at = [](Index x, Index y) {
    return Point{static_cast<double>(x), static_cast<double>(y)};
  };
  return {at(columns.begin, rows.begin), at(columns.end(), rows.begin),
          at(columns.end(), rows.end()), at(columns.begin, rows.end()),
          at(columns.begin, rows.begin)};
}

Polyline line_through(Range columns, Range rows) {
  const Polyline ring = outline_of(columns, rows);
  const Point first{ring[0].x + 0.5, ring[0].y + 0.5};
  const Point last{ring[2].x - 0.5, ring[2].y - 0.5};
  return first == last ? Polyline{first} : Polyline{first, last};
}

LineTracer::LineTracer(const FieldInfo& info) : ground_(Ground::of(info)) {
  if (!ground_->is_on_earth())
    throw DataError("the data has neither longitudes and latitudes nor a projection");
}

std::vector<LonLat> LineTracer::trace(const Polyline& line) const {
  constexpr double kCellsToAPoint = 8;
  const bool bends = !ground_->meridians();
  Polyline points{line.front()};
  for (std::size_t k = 1; k < line.size(); ++k) {
    const Point a = line[k - 1];
    const Point b = line[k];
    const int steps =
        bends ? 1 + static_cast<int>(std::hypot(b.x - a.x, b.y - a.y) / kCellsToAPoint) : 1;
    for (int step = 1; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      points.push_back({std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)});
    }
  }
  std::vector<LonLat> places = ground_->places(points);
  std::erase_if(places, [](LonLat at) { return !std::isfinite(at.longitude + at.latitude); });
  return bends ? without_jumps(std::move(places)) : places;
}

}  // namespace sounder
