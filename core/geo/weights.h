#pragma once

#include "core/data/dataset.h"

namespace sounder {

/// The area in m² of each cell of a field of `dataset`, on those of its axes that the area varies
/// along. It is computed when read, and has the same id for the same grid.
/// Throws DataError if the grid doesn't tell.
FieldPtr cell_area(const Dataset& dataset, const FieldInfo& info);

/// Likewise the volume in m³.
FieldPtr cell_volume(const Dataset& dataset, const FieldInfo& info);

}  // namespace sounder
