#pragma once

// The steps that index one block, as BundleKernels describes them.

#include "core/compute/buffer.h"
#include "core/kernel/bundles.h"

namespace sounder::cpu {

/// Shorter bundles hug an outline more closely, and take longer to look through.
constexpr kernel::U32 kBundleLength = 128;

BufferPtr find_tiles(const kernel::Tiling& tiling, const Buffer& x, const Buffer& y);
/// Within a tile the numbers ascend, so that neighbouring cells share their cache lines.
void sort_by_tile(const Buffer& tiles, kernel::U32 tile_count, kernel::U32* numbers);
void find_bounds(const kernel::U32* numbers, const Buffer& x, const Buffer& y,
                 kernel::PlaneBounds* bounds);

}  // namespace sounder::cpu
