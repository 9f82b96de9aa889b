#pragma once

#include "core/data/dataset.h"
#include "core/io/cf/container.h"

namespace sounder::cf {

/// If `file` holds Argo's profiles, each measured variable of `dataset`, which was read from it,
/// becomes its best values: the adjusted ones where the data mode says so, and missing where a flag
/// doubts them, their pressure, their position or their date. NAME_RAW keeps the stored ones, and
/// the flags become numbers. Throws DataError.
void read_argo(const Container& file, Dataset& dataset);

}  // namespace sounder::cf
