#pragma once

#include "core/geo/projection.h"
#include "core/lang/expr.h"

namespace sounder {

/// Whether the expression is a field of longitudes as it stands.
bool holds_longitudes(const Expr& expr);
/// The same meridians, from `west` up to but not including `west + 360`.
Expr wrapped(const Expr& longitude, double west);
/// `map.forward` as expressions, which a pass can test against a brush. Places that the map doesn't
/// show land far outside it.
std::pair<Expr, Expr> map_coordinates(const MapProjection& map, const Expr& longitude,
                                      const Expr& latitude);

}  // namespace sounder
