#pragma once

// Resolved expressions on other axes. Each is a computed field, which reads only the part of its
// source that a box needs.

#include "core/compute/regrid/cells.h"
#include "core/geo/regrid/plane_weights.h"

namespace sounder {

/// With `to` in place of the axis `from`.
Expr blend_along(const Expr& values, const std::string& from, const AxisPtr& to,
                 SparseWeights weights, kernel::Needs needs);

/// The weights between two grounds, with their cache key.
struct SharedPlaneWeights {
  Digest key;
  Grid from;
  Grid to;
  std::shared_ptr<const PlaneWeights> weights;
};

/// Computes the weights once, on other threads, and caches them.
Task<SharedPlaneWeights> weights_between(Session& session, GroundPtr from, GroundPtr to,
                                         RegridMethod method);

/// Regrids `values` horizontally. The target's horizontal axes replace the source's, and come last.
Expr blend_plane(const Expr& values, const SharedPlaneWeights& plane);

/// With the levels `to` in place of the axis `from`. The depths of either may differ from column to
/// column, and the result has their axes too.
Expr at_depths(const Expr& values, const Expr& depths, const std::string& from, const Expr& wanted,
               const AxisPtr& to, RegridMethod method);

/// `grid` with `last` at its end, and without the axes of `gone`.
Grid ending_in(Grid grid, const Grid& gone, const Grid& last);

}  // namespace sounder
