#pragma once

#include "core/analysis/scene.h"
#include "views/slice/plane.h"

/// What a slice shows of the endmembers.
namespace sounder {

/// A ring at each one's source pixel, if the plane is the cube's. `seen` is what shows of x.
Task<std::vector<Mark>> endmember_marks(const Scene& scene, const Plane& plane, Interval seen);

}  // namespace sounder
