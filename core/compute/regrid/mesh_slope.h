#pragma once

#include "core/compute/regrid/blend.h"

namespace sounder {

/// How much resolved values on a mesh rise in a metre towards the east, or the north.
Task<Expr> slope_on_mesh(Session& session, Expr values, GroundPtr mesh, bool northwards);

}  // namespace sounder
