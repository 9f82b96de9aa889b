#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

/// A number, a condition, or what is made of a selection, at the cells that have values: it may be
/// 0 or 1 on land too. Those are the cells of the fields that it tests, or of a variable of `data`
/// if it tests positions alone. All else stays as it is, as does what asks for missing cells.
Expr without_land(const Expr& values, const Dataset& data);

}  // namespace sounder
