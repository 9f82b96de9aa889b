#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

/// Makes `values` missing on land if it is a number, a condition, or made from a selection, since
/// those would be 0 or 1 there. Land is where the tested fields are missing; or a variable of
/// `data`, if only positions are tested. Other expressions are unchanged, as are those that test
/// for missing cells.
Expr without_land(const Expr& values, const Dataset& data);

}  // namespace sounder
