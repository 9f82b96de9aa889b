#pragma once

#include "core/geo/measure.h"

namespace sounder {

/// The length in metres of each cell of a field along its axis of that role, x or y, and 0 for a
/// cell that repeats another's place. Throws DataError if the grid doesn't tell.
FieldPtr cell_length(const FieldInfo& info, Role role);

}  // namespace sounder
