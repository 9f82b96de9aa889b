#pragma once

#include "core/geo/projection.h"

namespace sounder {

/// Shortens a segment to its part within an ascending `box` (Liang and Barsky). False if nothing
/// is left.
bool clip(Point& from, Point& to, const MapWindow& box);

/// The parts of a line that lie within an ascending `box`. Points that aren't finite break it.
std::vector<Polyline> parts_within(const Polyline& line, const MapWindow& box);

/// Turns lines on the globe into lines on a map: cut at the seam, the map's edge and the window.
class MapPen {
 public:
  /// Points nearer to the last than `tolerance`, in map units, are left out, but never the ends.
  MapPen(const MapProjection& map, const MapWindow& window, double tolerance = 0);

  /// Longitudes must be continuous along the line, and its steps short enough to look straight.
  void draw(const std::vector<LonLat>& line);
  /// What was drawn since the last call.
  std::vector<Polyline> take();

 private:
  void draw_turn(const std::vector<LonLat>& line, double shift);
  bool clip_at_horizon(MapPoint& from, MapPoint& to) const;
  void stroke(MapPoint from, MapPoint to);

  MapProjection map_;
  MapWindow window_;
  double tolerance_;
  std::vector<Polyline> lines_;
};

}  // namespace sounder
