#pragma once

#include "core/lang/expr.h"

namespace sounder {

/// The units of an expression, parsed or resolved; "" if they are unknown or it has none.
std::string units_of(const Expr& expr);
/// Whether its values are differences of temperature, which no offset applies to: 1 K of warming is
/// 1 °C.
bool is_difference(const Expr& expr);

/// The same values, stated to be in those units. A constant stays one, and has none.
Expr with_units(const Expr& value, std::string units, bool difference = false);
/// Whether `field`, a node's quantity, tells nothing but units.
bool states_only_units(const Field& field);
/// A field that states only the units of a deferred step's result; null if they are unknown.
FieldPtr units_of_step(const Deferred& step, const std::vector<Expr>& operands);

/// `value` in other units. Throws UsageError, which names both, if they don't convert.
Expr in_units(const Expr& value, const std::string& units);
/// `value` in the units of `other` if they convert, and else as it is.
Expr in_units_of(const Expr& value, const Expr& other);
/// The right side of a sum, a difference or a comparison, in the units of the left. Throws
/// UsageError for a sum of temperatures on two scales, of which one may be a difference.
Expr to_meet(Op op, const Expr& left, const Expr& right);

/// Whether a number is the one that turns kelvins into °C.
bool is_celsius_zero(const Expr& expr);

}  // namespace sounder
