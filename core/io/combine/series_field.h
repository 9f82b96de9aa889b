#pragma once

#include "core/data/field.h"

namespace sounder::io {

/// Where one step of a series comes from. With no field, the step is missing.
struct Slot {
  FieldPtr field;
  Index index = 0;
};

/// A field with one slot for each index of its axis number `dimension`. The slots' fields have
/// the same shape but for that axis. Sets `info.precision` to the widest of theirs.
FieldPtr series_field(FieldInfo info, std::size_t dimension, std::vector<Slot> slots);

}  // namespace sounder::io
