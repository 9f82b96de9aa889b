#pragma once

#include "core/io/csv/point_table.h"
#include "core/io/open.h"

namespace sounder::csv {

/// A variable along the axis "point" for each column of numbers, with the attributes of CF's
/// points. Throws DataError.
Dataset dataset_of(const PointTable& table, const Source& source);

}  // namespace sounder::csv
