#pragma once

#include "core/data/field.h"

namespace sounder {

/// A field over values that are already in memory, in stored order. Sets `info.precision`.
FieldPtr memory_field(FieldInfo info, std::vector<float> values);
FieldPtr memory_field(FieldInfo info, std::vector<double> values);

}  // namespace sounder
