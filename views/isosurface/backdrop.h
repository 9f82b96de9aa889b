#pragma once

#include "views/space/stage.h"

namespace sounder {

/// About the most that a backdrop takes, for the cache.
constexpr std::size_t kBackdropBytes = 4 << 20;

/// The points of a lattice at one index of the axis `fixed`, thinned out: a backdrop is there to be
/// recognised, not read.
struct Cut {
  int fixed;
  int index;
  std::array<int, 3> size;

  /// How many it has along its first or second side.
  int count(int side) const;
  std::array<int, 3> at(int u, int v) const;
  /// Once round its rim, and back to the start.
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
