#pragma once

// Catches expressions that are valid in C, but hardly mean what the user intended. Each check
// throws UsageError with the right spelling.

#include "core/lang/syntax/syntax.h"
#include "core/lang/value.h"

namespace sounder::lang {

/// One side of an operator, as written and as worked out.
struct Operand {
  const Term& term;
  const Expr& value;

  /// Whether it is 1, 0 or missing by its nature.
  bool is_condition() const;
};

/// For any binary operator.
void check_operands(Op op, const Operand& left, const Operand& right);

}  // namespace sounder::lang
