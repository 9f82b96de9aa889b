#pragma once

#include <functional>

#include "core/data/field.h"

namespace sounder::mesh {

/// Writes the longitudes, or the latitudes, of consecutive cells: as many for each as the field
/// has, and NaN for those that it lacks. Any thread. Throws DataError.
using WriteDegrees = std::function<void(Range cells, bool north, double* out)>;

/// Give a geometry positions that are worked out when they are read, on all cores.
void set_centres(Geometry& geometry, const Grid& cells, const WriteDegrees& degrees);
void set_corners(Geometry& geometry, const Grid& cells, Index sides, const WriteDegrees& degrees);

}  // namespace sounder::mesh
