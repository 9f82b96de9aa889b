#pragma once

#include "core/io/open.h"

namespace sounder::cf {

/// Gives fields the positions, depths, cell measures and land masks that their attributes or
/// their model's conventions name. It runs after files are combined, since these often come in a
/// grid file of their own, and depths follow the surface through a series.
void link_grids(Dataset& dataset, StatedMesh stated);

}  // namespace sounder::cf
