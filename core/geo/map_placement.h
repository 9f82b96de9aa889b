#pragma once

#include "core/data/field.h"

namespace sounder {

/// Gives `geometry` a projection, and the longitudes and latitudes that follow from it, which are
/// computed when read. `plane` has the two axes that `placement` names, in any order. The fields'
/// names end in `suffix`, and equal placements give them equal ids.
void place_on_map(Geometry& geometry, const Grid& plane, MapPlacement placement,
                  const std::string& suffix = "");

}  // namespace sounder
