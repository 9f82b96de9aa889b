#pragma once

#include "core/data/field.h"

namespace sounder {

/// `field` at the cells of `box` on `grid`, in that grid's order. It is repeated along the axes
/// that it lacks, and taken at index 0 of those that `grid` lacks.
std::vector<double> read_broadcast(const Field& field, const Grid& grid, const Box& box);

}  // namespace sounder
