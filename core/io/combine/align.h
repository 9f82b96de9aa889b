#pragma once

#include "core/data/dataset.h"
#include "core/io/metadata.h"

namespace sounder::io {

/// Gives a time axis the name that it has in the first file with the same variable.
void align_time_names(std::vector<Dataset>& parts);

/// Makes the files share each axis that they have in common, time axes apart, whatever they call
/// it, and renames those that only share a name. Throws DataError if the files' grids differ.
void align_grids(std::vector<Dataset>& parts, Notices& notices);

}  // namespace sounder::io
