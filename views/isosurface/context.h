#pragma once

#include "views/space/frame.h"

namespace sounder {

/// What helps to place a surface: the sea floor, and the plane of the first slice view.
struct Context {
  std::vector<std::shared_ptr<const Backdrop>> backdrops;
  /// In the plot's coordinates.
  std::vector<Polyline> outlines;
  /// Stands for the backdrops.
  Digest key;
};

Task<Context> make_context(const Scene& scene, Lattice lattice, Expr field, Frame frame,
                           IsosurfaceState state);

}  // namespace sounder
