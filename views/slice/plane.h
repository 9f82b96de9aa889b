#pragma once

#include "core/analysis/scene.h"
#include "core/geo/ground.h"
#include "core/state/planes.h"
#include "views/figure/figure.h"

namespace sounder {

/// Where the cells of a slice lie in its plot.
struct Plane {
  AxisPtr across;
  AxisPtr up;
  Cells cells;
  Scale x;
  Scale y;
  Window extent;
  bool isotropic = false;
  /// As in `Figure`.
  double stretch = 1;
  GroundPtr ground;
  /// Set if the plot is a map.
  std::optional<MapProjection> map;
  CellLocatorPtr locator;
  /// Columns and rows of pixels follow those of cells, so that a pixel can pool all it covers.
  bool separable = false;
  /// Stands for `locator`.
  Digest key;

  /// The indices along `across` and `up` of the cell at a point, if it is in the slice.
  std::optional<std::pair<Index, Index>> cell_at(Point point) const;
  /// The coordinate that stands for `at` along x and is nearest to the middle of `seen`.
  double nearest_turn(double at, const Interval& seen) const;
  /// Where that cell lies among the values of `stored`: `cells`, or a selection of them.
  Index offset(const Cells& stored, Index i, Index j) const;
  /// Has the picture's next coats take the values of `stored`.
  /// Unless `pooled`, a pixel over several cells shows the one at its centre, and not their mean.
  void sample(Picture& picture, const Cells& stored, const Window& window,
              bool pooled = true) const;
};

/// For `fields`, of which the first lends its geometry. Throws UsageError if it has no such plane.
Plane make_plane(const Scene& scene, const std::vector<Expr>& fields, const SliceState& state);

/// Where the middle of one cell lies in a plot that shows `seen` of x, if that can be told.
Task<std::optional<Point>> cell_middle(const Scene& scene, const Plane& plane, Scope cell,
                                       Interval seen);

inline MapWindow map_window(const Window& w) { return {w.x.low, w.x.high, w.y.low, w.y.high}; }

}  // namespace sounder
