#pragma once

#include "views/space/stage.h"

namespace sounder {

/// An estimate of a backdrop's largest size, for the cache.
constexpr std::size_t kBackdropBytes = 4 << 20;

/// The points of a lattice at one index of the axis `fixed`. They are thinned out, since a backdrop
/// only helps the user to get their bearings.
struct LatticeCut {
  int fixed;
  int index;
  std::array<int, 3> size;

  /// The number of points along side 0 or side 1.
  int count(int side) const;
  std::array<int, 3> at(int u, int v) const;
  /// The (u, v) of the points on the edge, once round and back to the start.
  std::vector<std::pair<int, int>> rim() const;
};

struct BackdropPoint {
  Vector place;
  Rgba color = 0;
};

/// Triangles between a grid of points, but for those with a corner that has no place or no colour.
Backdrop make_backdrop(int width, int height,
                       const std::function<BackdropPoint(int u, int v)>& point);

}  // namespace sounder
