#pragma once

#include "core/compute/pass.h"

namespace sounder::gpu {

/// CUDA source of the kernel `scan`, which runs a whole pass in one sweep over a block.
/// `dense` says which inputs are dense and 16-byte aligned. The text holds no number, vertex, size
/// or address of the pass: those are in its one argument, a struct of, in this order,
///   Extent;
///   an Addressing for each input;
///   by instruction, each scalar in its precision, and each Lasso;
///   for each sink, SinkArguments, and for bins the BinScale of x and of y, if there is a y.
/// With `float_sums` the moments of floats are summed in pairs of floats.
std::string kernel_source(const Pass& pass, const std::vector<bool>& dense,
                          bool float_sums = false);

}  // namespace sounder::gpu
