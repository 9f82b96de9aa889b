#pragma once

#include "core/data/dataset.h"

namespace sounder {

/// Maps the names of axes of `added` to the equal axes of the `earlier` data sets. Horizontal axes
/// are equal only if the fields on them lie at the same places: two files may share a bare X and Y,
/// and lie at different places. Reads positions. Throws DataError.
std::map<std::string, AxisPtr> shared_axes(const Dataset& added,
                                           const std::vector<DatasetPtr>& earlier);

}  // namespace sounder
