#pragma once

#include "core/compute/session.h"

namespace sounder {

/// `expr`, which may be null, with its reductions computed over the cells within `scope` where
/// `filter` holds. `filter` is resolved already.
Task<Expr> resolve(Session& session, Expr expr, Scope scope, Expr filter = nullptr);

/// The values of `expr` over a few cells, on the host.
Task<std::vector<double>> fetch_values(Session& session, Cells cells, Expr expr);

}  // namespace sounder
