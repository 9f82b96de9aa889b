#pragma once

#include "core/data/dataset.h"

namespace sounder::io {

/// Combines the data sets of several files into one: variables that they share are joined along
/// time, and the rest are pooled. Throws DataError if the files aren't on one grid.
Dataset combine(std::vector<Dataset> parts);

}  // namespace sounder::io
