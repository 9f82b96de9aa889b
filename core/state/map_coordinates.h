#pragma once

#include "core/geo/projection.h"
#include "core/lang/expr.h"

namespace sounder {

/// `map.forward` as expressions, which a pass can test against a brush. Places that the map doesn't
/// show land far outside it.
std::pair<Expr, Expr> map_coordinates(const MapProjection& map, const Expr& longitude,
                                      const Expr& latitude);

}  // namespace sounder
