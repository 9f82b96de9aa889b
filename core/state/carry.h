#pragma once

#include "core/state/selection.h"

namespace sounder {

/// Carries a resolved condition, which may be null, over to `grid`: the longitudes, latitudes,
/// depths and dates of another grid or table are replaced by those of `grid`. So a brush on such
/// coordinates holds on any grid. Values on the staggered points of the same model are moved to its
/// cells. Everything else is unchanged, as is a condition that already fits `grid`.
Expr carried_to(const Grid& grid, const Expr& condition, const Dataset& data);

/// Like `carried_to`, for the condition of a selection with these `steps`. If the result still
/// doesn't fit `grid`, the brushes test the matching variables on `grid` instead, such as its
/// salinity.
Expr selection_carried_to(const Grid& grid, const Expr& condition, const std::vector<Step>& steps,
                          const Dataset& data);

}  // namespace sounder
