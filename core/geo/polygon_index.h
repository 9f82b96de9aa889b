#pragma once

#include <cmath>

#include "core/geo/map_types.h"

namespace sounder {

/// Tells quickly whether a point lies in any of some polygons, each by the even-odd rule.
class PolygonIndex {
 public:
  /// `shift` is added to each x.
  void add(const std::vector<Polyline>& rings, double shift);
  /// Builds the index. Call it after the last `add` and before `holds`.
  void finish();

  bool holds(Point at) const;

 private:
  struct Edge {
    Point from;
    Point to;
    int polygon;
  };

  Index band_of(double y) const;

  std::vector<Edge> edges_;
  int polygons_ = 0;
  MapWindow extent_{INFINITY, -INFINITY, INFINITY, -INFINITY};
  /// The edges that reach into each of some horizontal bands of equal height, polygon after
  /// polygon.
  std::vector<std::vector<Edge>> bands_;
};

}  // namespace sounder
