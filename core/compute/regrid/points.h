#pragma once

#include "core/compute/regrid/blend.h"
#include "core/geo/regrid/plan.h"

namespace sounder {

/// What a plan for a target of points needs, beyond the values.
struct PointSampling {
  RegridPlan plan;
  RegridMethod method;
  /// Identifies the plan and the method in cache keys.
  Digest key;
  /// Each is set if the plan replaces those axes. The depths are the source's, as doubles.
  SharedPlaneWeights plane;
  std::shared_ptr<const SparseWeights> time;
  Expr depths;
};

/// Resolved `values` at each point's own place, depth and time. The points' axes come last.
Expr at_points(const Expr& values, const std::shared_ptr<const PointSampling>& sampling);

}  // namespace sounder
