#pragma once

#include "core/io/write.h"
#include "core/lang/expr.h"

namespace sounder {

/// `value` as an output on `grid`, with all that its variables say of it that stays true: units
/// and names if it is a variable itself, and in any case its places, dates and other coordinates.
Output output_of(const Expr& value, const Grid& grid, const DatasetPtr& data);

}  // namespace sounder
