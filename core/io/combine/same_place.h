#pragma once

#include "core/data/dataset.h"

namespace sounder::io {

/// For files that share their axes: swaths and projected grids may still lie in different places,
/// and then this throws DataError. A file of a model's staggered points gets axes and positions of
/// its own, such as x_u and nav_lon_u, if another file has other points on the same axes.
void check_same_place(std::vector<Dataset>& parts);

[[noreturn]] void refuse_grid(const Dataset& part, const Dataset& other, const std::string& reason);

}  // namespace sounder::io
