#pragma once

#include "core/compute/session.h"

namespace sounder {

/// The cells that an expression's reductions, shifts and the like run over.
struct Domain {
  /// The index ranges that are kept of the data set. Deferred steps run over all of them, unless
  /// they belong to a picture.
  Scope cuts;
  /// Like `cuts`, with held axes at their current index. A picture's reductions see only this.
  Scope scope;
  /// Resolved already, or null. Reductions see only the cells where it holds.
  Expr filter;
  /// Gives the filter on another data set's grid. May be empty.
  std::function<Expr(const Grid&)> filter_on;
};

/// `expr`, which may be null, with numbers and computed fields in place of its deferred steps.
Task<Expr> resolve(Session& session, Expr expr, Domain domain);

/// The value of a resolved expression that has no axes.
Task<double> fetch_number(Session& session, Expr expr);

/// The values of `expr` over a few cells, on the host.
Task<std::vector<double>> fetch_values(Session& session, Cells cells, Expr expr);

}  // namespace sounder
