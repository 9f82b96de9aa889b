#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

// These throw UsageError. `data` may hold the pressure of the levels.

/// The square of the buoyancy frequency at each level, in s⁻².
Expr buoyancy_frequency_squared(const Expr& salinity, const Expr& temperature, const Dataset& data);

/// In metres: where σ₀ first exceeds its value at 10 m by 0.03 kg/m³.
Expr mixed_layer_depth(const Expr& salinity, const Expr& temperature, const Dataset& data);

}  // namespace sounder
