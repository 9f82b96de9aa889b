#pragma once

#include "core/state/input.h"

namespace sounder {

/// Opens the store of a mask from Python. A DataArray has no mesh, projection or grid file, so the
/// mask takes the geometry of the variable in `data` that has its axes. Throws DataError or
/// UsageError.
Input mask_input(const std::string& name, const std::string& path, const Dataset& data);

}  // namespace sounder
