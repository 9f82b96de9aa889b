#pragma once

#include <span>

#include "core/kernel/bundles.h"

namespace sounder::cpu {

/// Sets the side of each bundle that isn't outside the ring.
void find_bundle_sides(const kernel::Ring& ring, std::span<const kernel::PlaneBounds> bounds,
                       kernel::Side* sides);

}  // namespace sounder::cpu
