#pragma once

// A model may keep some variables on its top levels alone, along a vertical axis of their own.
// Such variables meet the others on the levels that the two axes share. Staggered fields meet at
// the cells' centres first.

#include "core/lang/expr.h"

namespace sounder {

/// `expr`, which may be null, along the vertical axis of `grid`, and missing at the levels that its
/// own axis lacks. It is unchanged if it lies there already, or the axes share no level.
Expr on_levels_of(const Expr& expr, const Grid& grid);

/// Moves `a` or `b` to the other's vertical axis, and confines it to the levels that both have
/// within `scope`. Both are unchanged if they lie on one axis, or have no such level.
void share_levels(Expr& a, Expr& b, const Scope& scope = {});

/// Moves whichever of `a` and `b` has fewer levels to the other's vertical axis.
void unite_levels(Expr& a, Expr& b);

}  // namespace sounder
