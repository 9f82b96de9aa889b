#pragma once

#include "core/lang/regridding.h"

namespace sounder {

/// What a step of the kind `divergence` or `vorticity` gives, of resolved operands.
Expr flow_derivative(const Node& node, const std::vector<Expr>& operands);

}  // namespace sounder
