#pragma once

#include "core/io/models/cells.h"

namespace sounder::models {

/// NEMO writes zeros on land unless told otherwise. This is the mask that they give to a field that
/// was opened without the mesh, with a notice; or null.
FieldPtr nemo_land_from_zeros(const Cells& cells);

}  // namespace sounder::models
