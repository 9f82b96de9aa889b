#pragma once

#include "core/geo/measure.h"

namespace sounder {

/// The area in m² of each cell of a field, on those of its axes that the area varies along. It is
/// computed when read, and has the same id for the same grid.
/// Throws DataError if the grid doesn't tell.
FieldPtr cell_area(const FieldInfo& info);
/// Likewise the volume in m³.
FieldPtr cell_volume(const FieldInfo& info);
/// The fields whose product is `cell_volume`, so that a pass can multiply them and none fills the
/// grid. The first is in doubles.
std::vector<FieldPtr> volume_factors(const FieldInfo& info);
/// The field for any Measure. For `depth` it is `Vertical::depth`, which may be null.
FieldPtr cell_measure(const FieldInfo& info, Measure measure);

}  // namespace sounder
