#pragma once

#include "core/data/dataset.h"

namespace sounder::io {

/// Files of the same measurements at other points, such as a float's cycles, as one table in the
/// order given. None for any other files. Throws DataError.
std::optional<Dataset> join_point_files(const std::vector<Dataset>& parts);

}  // namespace sounder::io
