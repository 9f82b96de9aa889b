#pragma once

#include "core/data/dataset.h"
#include "core/lang/value.h"

namespace sounder {

/// The selection of that name, as 1 and 0 on the grid that it was drawn on; or null.
Expr selection_named(std::string_view name, const Dataset& data);

/// `expr`, which may be null, with the selections that it names moved onto `grid`, if that lets it
/// meet that grid. Else unchanged.
Expr with_selections_on(const Grid& grid, const Expr& expr, const Dataset& data);

/// Applies `with_selections_on` to each operand, with the grids of the other operands.
void carry_selections(std::vector<lang::Value>& operands, const Dataset& data);

}  // namespace sounder
