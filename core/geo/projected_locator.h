#pragma once

#include "core/geo/cell_locator.h"
#include "core/geo/geographic.h"

namespace sounder {

/// For a raster whose longitudes are computed from its own projection, else null. It projects the
/// picture's pixels onto the raster, so its cost doesn't grow with the raster's size.
CellLocatorPtr projected_locator(const Field& longitude, const Footprint& print,
                                 const MapProjection& map);

}  // namespace sounder
