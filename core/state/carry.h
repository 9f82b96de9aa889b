#pragma once

#include "core/state/selection.h"

namespace sounder {

/// A resolved condition, with the longitudes, latitudes, depths and dates of the cells of `grid` in
/// place of those of another grid or table. So a brush on those holds anywhere. What has no such
/// counterpart stays, and so does a condition that meets `grid` as it is. Values on the staggered
/// points of the same model are moved to its cells. It may be null.
Expr carried_to(const Grid& grid, const Expr& condition, const Dataset& data);

/// The same for the condition of a selection with those steps. Where that isn't enough, its brushes
/// test the quantities that the variables on `grid` have of the same kind, such as their salinity.
Expr selection_carried_to(const Grid& grid, const Expr& condition, const std::vector<Step>& steps,
                          const Dataset& data);

}  // namespace sounder
