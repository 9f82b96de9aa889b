#pragma once

// Gathering a field's cells for a bundle misses the cache for each. In a copy that has the index's
// order they lie side by side, and are read ten times as fast.

#include "core/compute/drag/plane_index.h"

namespace sounder {

/// Null if none is cached.
BufferPtr find_sorted_copy(Session& session, const PlaneIndex& index, const Field& field);

/// Puts a sorted copy of the field into the cache unless it is there, pausing after each block.
Task<bool> make_sorted_copy(Session& session, const PlaneIndex& index, FieldPtr field);

}  // namespace sounder
