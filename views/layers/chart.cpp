#include "views/layers/chart.h"

#include "core/geo/map_pen.h"
#include "core/geo/rings.h"
#include "core/geo/sphere.h"
#include "views/figure/ticks.h"

namespace sounder {

Chart::Chart(const LayerTarget& target)
    : window_(map_window(target.figure.window).ascending()),
      pixel_((window_.x1 - window_.x0) / target.placement.pixels().width),
      is_circle_(target.figure.x.is_circle),
      by_roots_(target.figure.y.ticks == Scale::Ticks::roots),
      map_(target.figure.brush_map()),
      pixel_degrees_(pixel_) {
  if (!map_ && is_circle_ && target.figure.y.ticks == Scale::Ticks::latitudes)
    map_ = {Projection::plate_carree, (window_.x0 + window_.x1) / 2};
  if (map_) {
    range_ = map_->visible_range(window_);
  } else if (lies_on_projection(target.plane)) {
    projection_.emplace(target.plane.ground->plane(), *target.plane.ground->projection());
    survey_projection();
  }
}

void Chart::survey_projection() {
  constexpr int kSteps = 16;
  Polyline lattice;
  for (int j = 0; j <= kSteps; ++j) {
    for (int i = 0; i <= kSteps; ++i) {
      lattice.push_back({std::lerp(window_.x0, window_.x1, 1.0 * i / kSteps),
                         std::lerp(window_.y0, window_.y1, 1.0 * j / kSteps)});
    }
  }
  const GeoLine found = places(lattice);
  const LonLat middle = found[found.size() / 2];
  const double centre = std::isnan(middle.longitude) ? 0 : middle.longitude;
  GeoRange range{INFINITY, -INFINITY, INFINITY, -INFINITY};
  for (const LonLat place : found) {
    if (!std::isnan(place.longitude))
      range.include({wrap_longitude(place.longitude, centre - 180), place.latitude});
  }
  if (!(range.west < range.east)) return;
  const double step = length(to_vector(middle) - to_vector(found[found.size() / 2 + 1])) / kDegree;
  pixel_degrees_ = (step > 0 ? step : 1) * kSteps * pixel_ / (window_.x1 - window_.x0);
  for (const double pole : {-90.0, 90.0}) {
    const LonLat place{centre, pole};
    if (!window_.holds(points({&place, 1})[0])) continue;
    range.include({centre - 180, pole});
    range.include({centre + 180, pole});
  }
  const double across = (range.east - range.west) / kSteps;
  const double up = (range.north - range.south) / kSteps;
  range_ = {std::max(range.west - across, centre - 180),
            std::min(range.east + across, centre + 180), std::max(range.south - up, -90.0),
            std::min(range.north + up, 90.0)};
}

std::vector<Point> Chart::points(std::span<const LonLat> places) const {
  if (projection_) return projection_->coordinates(places);
  std::vector<Point> found;
  for (const LonLat place : places)
    found.push_back(
        map_.value().forward(place.longitude, place.latitude).value_or(Point{NAN, NAN}));
  return found;
}

GeoLine Chart::places(std::span<const Point> points) const {
  if (projection_) return projection_->places_at(points);
  GeoLine found;
  for (const Point at : points)
    found.push_back(map_.value().inverse(at.x, at.y).value_or(LonLat{NAN, NAN}));
  return found;
}

std::vector<Polyline> Chart::lines(const GeoLine& line) const {
  if (!range_) return {};
  if (map_) {
    MapPen pen(*map_, window_, pixel_);
    pen.draw(map_->kind == Projection::plate_carree ? line : in_steps(line, 0.5));
    return pen.take();
  }
  // The line is clipped in degrees first, since a projection may fold over far from its data.
  MapPen pen({Projection::plate_carree, (range_->west + range_->east) / 2},
             {range_->west, range_->east, range_->south, range_->north});
  pen.draw(line);
  std::vector<Polyline> drawn;
  for (const Polyline& part : pen.take()) {
    GeoLine near;
    for (const Point at : part) near.push_back({at.x, at.y});
    const Polyline projected = thinned(points(in_steps(near, 30 * pixel_degrees_)), pixel_ / 3);
    std::ranges::move(parts_within(projected, window_), std::back_inserter(drawn));
  }
  return drawn;
}

std::vector<Polyline> Chart::rings(const GeoLine& ring) const {
  if (!range_) return {};
  std::vector<Polyline> all = map_ ? rings_on_map(ring, *map_, *range_) : std::vector<Polyline>();
  for (const GeoLine& part : map_ ? std::vector<GeoLine>() : rings_within(ring, *range_)) {
    Polyline& drawn = all.emplace_back(points(in_steps(part, 30 * pixel_degrees_)));
    std::erase_if(drawn, [](Point at) { return !std::isfinite(at.x + at.y); });
  }
  for (Polyline& own : all) own = ring_within(thinned(std::move(own), pixel_ / 3), window_);
  std::erase_if(all, [](const Polyline& own) { return own.size() < 4; });
  return all;
}

Point Chart::on_axes(Point at) const {
  return {is_circle_ ? wrap_longitude(at.x, (window_.x0 + window_.x1) / 2 - 180) : at.x,
          by_roots_ ? signed_root(at.y) : at.y};
}

std::vector<Polyline> Chart::lines_on_axes(Polyline line) const {
  if (line.empty()) return {};
  const double nearest = on_axes(line[0]).x - line[0].x;
  for (Point& at : line) at = {at.x + nearest, on_axes(at).y};
  std::vector<Polyline> drawn = parts_within(line, window_);
  for (const double shift : {-360, 720}) {
    if (!is_circle_) break;
    for (Point& at : line) at.x += shift;
    std::ranges::move(parts_within(line, window_), std::back_inserter(drawn));
  }
  return drawn;
}

Polyline thinned(Polyline line, double tolerance) {
  if (line.size() < 3) return line;
  // `left` and `right` bound the directions in which a straight segment from the last kept point
  // passes close to all the points since.
  std::size_t kept = 0;
  Point left;
  Point right;
  double furthest = 0;
  const auto turn = [](Point a, Point b) { return a.x * b.y - a.y * b.x; };
  Point before = line[0];
  for (std::size_t n = 1; n < line.size(); before = line[n++]) {
    Point way{line[n].x - line[kept].x, line[n].y - line[kept].y};
    double square = way.x * way.x + way.y * way.y;
    if (furthest > 0 && !(square >= furthest && turn(right, way) >= 0 && turn(way, left) >= 0)) {
      line[++kept] = before;
      furthest = 0;
      way = {line[n].x - before.x, line[n].y - before.y};
      square = way.x * way.x + way.y * way.y;
    }
    if (square <= tolerance * tolerance) continue;
    const double along = std::sqrt(square - tolerance * tolerance);
    const Point own_left{way.x * along - way.y * tolerance, way.y * along + way.x * tolerance};
    const Point own_right{way.x * along + way.y * tolerance, way.y * along - way.x * tolerance};
    if (furthest == 0 || turn(own_left, left) > 0) left = own_left;
    if (furthest == 0 || turn(right, own_right) > 0) right = own_right;
    furthest = square;
  }
  line[++kept] = before;
  line.resize(kept + 1);
  return line;
}

}  // namespace sounder
