#include "views/figure/brush_outlines.h"

#include <algorithm>
#include <cmath>

#include "core/geo/map_pen.h"
#include "core/geo/sphere.h"
#include "views/figure/placement.h"

namespace sounder {
namespace {

bool has_same_fields(const Brush& brush, const Figure& figure) {
  return !brush.points.empty() && brush.x == figure.x.expression && brush.y == figure.y.expression;
}

bool is_flat(const Brush& brush) {
  return !brush.map || brush.map->kind == Projection::plate_carree;
}

/// Whether the brush's points are in the figure's coordinates, and need no projecting.
bool lies_in(const Brush& brush, const Figure& figure) {
  return figure.brush_map() ? brush.map == figure.map : is_flat(brush);
}

/// The brush's outline as a closed ring, clamped to the edges of its map if that is flat.
Polyline ring_of(const Brush& brush) {
  Polyline ring = brush.outline();
  ring.push_back(ring.front());
  if (!brush.map || !is_flat(brush)) return ring;
  const MapWindow edges = brush.map->bounds();
  for (Point& point : ring) point.x = std::clamp(point.x, edges.x0, edges.x1);
  return ring;
}

std::vector<Polyline> projected_anew(const Brush& brush, const MapProjection& map) {
  constexpr double kLongestStep = 1;  // in degrees, about
  const Polyline ring = ring_of(brush);
  MapPen pen(map, map.bounds());
  std::vector<LonLat> line;
  for (std::size_t k = 1; k < ring.size(); ++k) {
    const Point a = ring[k - 1];
    const Point b = ring[k];
    const int steps =
        1 + static_cast<int>(std::fmin(std::hypot(b.x - a.x, b.y - a.y), 720) / kLongestStep);
    for (int step = 0; step <= steps; ++step) {
      const double share = 1.0 * step / steps;
      const Point at{std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
      auto place = is_flat(brush) ? LonLat{at.x, std::clamp(at.y, -90.0, 90.0)}
                                  : brush.map->inverse(at.x, at.y);
      if (place && !line.empty())
        place->longitude = wrap_longitude(place->longitude, line.back().longitude - 180);
      if (place) {
        line.push_back(*place);
      } else if (!line.empty()) {
        pen.draw(std::exchange(line, {}));
      }
    }
  }
  if (!line.empty()) pen.draw(line);
  return pen.take();
}

Interval range_brushed(const Brush& brush) {
  const auto [least, most] = std::ranges::minmax(brush.points, {}, &Point::x);
  return {least.x, most.x};
}

/// A line across the plot at each end of a range.
std::vector<Polyline> ends_of_range(const Brush& brush, const Figure& figure,
                                    const Window& window) {
  std::vector<Polyline> ends;
  for (const Point& end : brush.points) {
    if (brush.x == figure.x.expression && !figure.brush_map()) {
      const double x = end.x + (figure.x.is_circle ? turns_towards(end.x, middle_of(window.x)) : 0);
      ends.push_back({{x, window.y.low}, {x, window.y.high}});
    } else if (brush.x == figure.y.expression && !figure.brush_map()) {
      ends.push_back({{window.x.low, end.x}, {window.x.high, end.x}});
    }
  }
  return ends;
}

}  // namespace

std::vector<Polyline> outlines_of(const Brush& brush, const Figure& figure, const Window& window) {
  if (brush.y.empty()) return ends_of_range(brush, figure, window);
  if (!has_same_fields(brush, figure)) return {};
  const double middle = middle_of(window.x);
  if (!lies_in(brush, figure)) {
    if (!figure.map) return {};
    return projected_anew(brush, figure.brush_map().value_or(MapProjection{{}, middle}));
  }
  const Polyline ring = ring_of(brush);
  if (!figure.x.is_circle) return {ring};
  std::vector<Polyline> turns;
  const double nearest = turns_towards(ring[0].x, middle);
  for (const double shift : {nearest - 360, nearest, nearest + 360}) {
    for (Point& point : turns.emplace_back(ring)) point.x += shift;
  }
  return turns;
}

bool can_grab(const Brush& brush, const Figure& figure, Point point) {
  if (brush.y.empty()) {
    const bool upright = figure.x.expression.empty();
    if (!figure.brushes_range || brush.x != (upright ? figure.y : figure.x).expression)
      return false;
    const double at = upright ? point.y : point.x;
    return range_brushed(brush).low <= at && at <= range_brushed(brush).high;
  }
  if (!has_same_fields(brush, figure) || !lies_in(brush, figure)) return false;
  if (brush.map && is_flat(brush)) {
    point.x = wrap_longitude(point.x, brush.map->central_longitude - 180);
  } else if (figure.x.is_circle) {
    point.x = wrap_longitude(point.x, std::ranges::min(brush.points, {}, &Point::x).x);
  }
  return brush.contains(point);
}

}  // namespace sounder
