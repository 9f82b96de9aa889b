#pragma once

#include "core/data/field.h"

namespace sounder {

/// The cells along the rim of a curvilinear `plane` (y, x) that lie where a cell further in does,
/// as j · nx + i. Ocean models repeat columns at their seam and rows at their fold.
std::vector<Index> halo_cells(const Field& longitude, const Field& latitude, const Grid& plane);

}  // namespace sounder
