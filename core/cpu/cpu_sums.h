#pragma once

#include "core/kernel/lines.h"

namespace sounder::cpu {

/// Does a step whose kind is a sum, a mean or a count for all its lines, in vector loops. The order
/// of its sums depends on neither the threads nor the width of the vectors. Lines with an `inner`
/// of 1 have no earlier slabs.
void sum_lines(const kernel::Reduce<float>& step);
void sum_lines(const kernel::Reduce<double>& step);

}  // namespace sounder::cpu
