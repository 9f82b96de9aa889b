#pragma once

#include "core/data/dataset.h"

namespace sounder {

/// The axes of the `earlier` data sets that those of `added` are equal to, by the latter's names.
/// Horizontal axes are equal only if every field on them lies where one on the others does: two
/// files may share a bare X and Y, and lie at different places. Reads positions. Throws DataError.
std::map<std::string, AxisPtr> shared_axes(const Dataset& added,
                                           const std::vector<DatasetPtr>& earlier);

}  // namespace sounder
