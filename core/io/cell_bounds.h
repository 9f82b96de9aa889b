#pragma once

#include "core/data/dataset.h"

namespace sounder::io {

bool is_radians(std::string_view units);

/// The variable that the `bounds` attribute of `centres` names, or null. Where the file has it in
/// radians and `centres` are in degrees, so is the result.
FieldPtr cell_bounds(const Dataset& dataset, const FieldInfo& centres);

}  // namespace sounder::io
