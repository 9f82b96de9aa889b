#include "core/geo/map_pen.h"

#include <cmath>
#include <utility>

namespace sounder {

bool clip(MapPoint& from, MapPoint& to, const MapWindow& box) {
  double enter = 0;
  double leave = 1;
  const auto limit = [&](double start, double end, double low, double high) {
    if (start == end) return start >= low && start <= high;
    const double at_low = (low - start) / (end - start);
    const double at_high = (high - start) / (end - start);
    enter = std::max(enter, std::min(at_low, at_high));
    leave = std::min(leave, std::max(at_low, at_high));
    return enter < leave;
  };
  if (!limit(from.x, to.x, box.x0, box.x1) || !limit(from.y, to.y, box.y0, box.y1)) return false;
  const auto at = [&, a = from, b = to](double t) {
    return MapPoint{std::clamp(std::lerp(a.x, b.x, t), box.x0, box.x1),
                    std::clamp(std::lerp(a.y, b.y, t), box.y0, box.y1)};
  };
  from = at(enter);
  to = at(leave);
  return true;
}

std::vector<Polyline> parts_within(const Polyline& line, const MapWindow& box) {
  std::vector<Polyline> parts;
  for (std::size_t i = 1; i < line.size(); ++i) {
    Point from = line[i - 1];
    Point to = line[i];
    if (!std::isfinite(from.x + from.y + to.x + to.y) || from == to) continue;
    if (!(box.holds(from) && box.holds(to)) && !clip(from, to, box)) continue;
    if (parts.empty() || parts.back().back() != from) parts.push_back({from});
    parts.back().push_back(to);
  }
  return parts;
}

MapPen::MapPen(const MapProjection& map, const MapWindow& window, double tolerance)
    : map_(map), window_(window.ascending()), tolerance_(tolerance) {}

void MapPen::draw(const std::vector<LonLat>& line) {
  if (line.size() < 2) return;
  if (!map_.has_seam()) return draw_turn(line, 0);
  const auto [west, east] = std::minmax_element(
      line.begin(), line.end(), [](LonLat a, LonLat b) { return a.longitude < b.longitude; });
  // A line on the seam, or across it, shows on both sides of the map.
  const int first =
      static_cast<int>(std::ceil((map_.central_longitude - 180 - east->longitude) / 360));
  const int last =
      static_cast<int>(std::floor((map_.central_longitude + 180 - west->longitude) / 360));
  for (int turn = first; turn <= last; ++turn) draw_turn(line, 360.0 * turn);
}

void MapPen::draw_turn(const std::vector<LonLat>& line, double shift) {
  const double reach = map_.has_seam() ? 180 : 1e9;
  const MapWindow shown{map_.central_longitude - reach, map_.central_longitude + reach,
                        map_.latitudes().first, map_.latitudes().second};
  MapPoint last{NAN, NAN};
  MapPoint last_projected;
  for (std::size_t n = 1; n < line.size(); ++n) {
    MapPoint from{line[n - 1].longitude + shift, line[n - 1].latitude};
    MapPoint to{line[n].longitude + shift, line[n].latitude};
    if (!clip(from, to, shown)) continue;
    if (map_.kind == Projection::orthographic && !clip_at_horizon(from, to)) continue;
    const MapPoint start = from == last ? last_projected : map_.project({from.x, from.y});
    last = to;
    last_projected = map_.project({to.x, to.y});
    stroke(start, last_projected);
  }
}

bool MapPen::clip_at_horizon(MapPoint& from, MapPoint& to) const {
  const double a = map_.cosine_from_centre({from.x, from.y});
  const double b = map_.cosine_from_centre({to.x, to.y});
  if (a < 0 && b < 0) return false;
  if (a < 0 || b < 0) {
    const double share = a / (a - b);
    MapPoint& hidden = a < 0 ? from : to;
    hidden = {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
  }
  return true;
}

void MapPen::stroke(MapPoint from, MapPoint to) {
  if (from == to || !clip(from, to, window_)) return;
  if (lines_.empty() || lines_.back().back() != from) {
    lines_.push_back({from, to});
    return;
  }
  Polyline& line = lines_.back();
  const MapPoint kept = line[line.size() - 2];
  if (std::max(std::abs(from.x - kept.x), std::abs(from.y - kept.y)) < tolerance_) line.pop_back();
  line.push_back(to);
}

std::vector<Polyline> MapPen::take() { return std::exchange(lines_, {}); }

}  // namespace sounder
