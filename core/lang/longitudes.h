#pragma once

#include <optional>

#include "core/lang/expr.h"

namespace sounder {

/// Whether the expression is a field of longitudes as it stands.
bool holds_longitudes(const Expr& expr);
/// The same meridians, from `west` up to but not including `west + 360`.
Expr wrapped(const Expr& longitude, double west);
/// The `west` of what `wrapped` has made, whose first operand is the longitude.
std::optional<double> start_of_turn(const Expr& expr);
/// Rewrites `condition` so that numbers which bound a field of longitudes from both sides mean
/// meridians, whether the field counts from -180° or from 0°.
Expr between_meridians(const Expr& condition);

}  // namespace sounder
