#pragma once

#include "core/geo/ground.h"
#include "core/lang/expr.h"

namespace sounder {

/// Resolved `values`, spread `reach` cells into the missing ones of each plane of `ground`.
Expr spread_into_holes(const Expr& values, const Ground& ground, Index reach);

}  // namespace sounder
