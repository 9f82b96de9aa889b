#pragma once

// Read by nvcc too, so it is C++17.

#include <variant>

#include "core/kernel/crossing.h"
#include "core/kernel/lines.h"
#include "core/kernel/pooling.h"
#include "core/kernel/regrid.h"
#include "core/kernel/wavelet.h"

namespace sounder {

template <template <class> class... Steps>
using InBothPrecisions =
    std::variant<kernel::ScatterIndices, kernel::PoolMeans, Steps<float>..., Steps<double>...>;

using ArrayStep =
    InBothPrecisions<kernel::Shift, kernel::Pick, kernel::Reduce, kernel::RunningSum,
                     kernel::SortLine, kernel::Quantile, kernel::Gather, kernel::Lift,
                     kernel::Shrink, kernel::Blend, kernel::AtDepth, kernel::Spread,
                     kernel::Crossing, kernel::PoolBlock, kernel::SurroundMean, kernel::MeshSlope>;

}  // namespace sounder
