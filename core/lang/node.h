#pragma once

// For the files that make nodes.

#include "core/lang/expr.h"

namespace sounder {

/// A node with all that follows from its operands. Throws UsageError.
Node compound(Node::Kind kind, std::vector<Expr> operands);

/// A resolved `value` in another precision, which it keeps as firmly as `precision_rank` says.
Expr retyped(const Expr& value, Precision precision, Node::PrecisionRank precision_rank);

/// The same values, as those of the quantity that `field` holds.
Expr as_quantity(const Expr& value, FieldPtr field);

/// Shares a node, in such a way that freeing a chain of any length needs no deep recursion.
Expr finish(Node node);

}  // namespace sounder
