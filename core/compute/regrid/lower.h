#pragma once

#include "core/compute/resolve.h"

namespace sounder {

/// For `resolve`: the computed field that a regridding step gives, of resolved operands.
Task<Expr> lower_regridding(Session& session, const Node& node, std::vector<Expr> operands,
                            Domain domain);

}  // namespace sounder
