// Sorting the cells of a block into bundles.

#include <cub/device/device_scan.cuh>

#include "core/kernel/products.h"
#include "gpu/device/moments.cuh"
#include "gpu/drag/operations.h"

namespace sounder::gpu {
namespace {

__global__ void find_tiles(const kernel::Tiling tiling, const float* x, const float* y, U32 cells,
                           U32* tiles) {
  const U32 cell = blockIdx.x * kBundleThreads + threadIdx.x;
  if (cell >= cells) return;
  const float own_x = x[cell];
  const float own_y = y[cell];
  U32 column = 0;
  U32 row = 0;
  kernel::find_places<1>(tiling.column_edges, tiling.columns - 1, &own_x, &column);
  kernel::find_places<1>(tiling.row_edges, tiling.rows - 1, &own_y, &row);
  tiles[cell] = tiling.tile(own_x, own_y, column, row);
}

/// Each cell takes the next free place in its tile. Cells of a warp that share a tile, as land
/// cells do, take their places together. Without `numbers` it only counts the cells.
__global__ void take_places(const U32* tiles, U32 cells, U32* places, U32* numbers) {
  const U32 cell = blockIdx.x * kBundleThreads + threadIdx.x;
  const U32 active = __ballot_sync(kWholeWarp, cell < cells);
  if (cell >= cells) {
    const U32 padded = (cells + kBundleLength - 1) / kBundleLength * kBundleLength;
    if (numbers != nullptr && cell < padded) numbers[cell] = kernel::kPadding;
    return;
  }
  const U32 tile = tiles[cell];
  const U32 peers = __match_any_sync(active, tile);
  const U32 rank = __popc(peers & ((U32{1} << threadIdx.x % 32) - 1));
  const U32 first = rank == 0 ? atomicAdd(places + tile, __popc(peers)) : 0;
  if (numbers != nullptr) numbers[__shfl_sync(active, first, __ffs(peers) - 1) + rank] = cell;
}

__global__ void bound(const U32* numbers, const float* x, const float* y, U32 cells,
                      kernel::PlaneBounds* bounds) {
  const U32 bundle = (blockIdx.x * kBundleThreads + threadIdx.x) / 32;
  if (bundle * kBundleLength >= cells) return;
  kernel::PlaneBounds own;
#pragma unroll
  for (U32 n = 0; n < kBundleLength; n += 32) {
    const U32 cell = numbers[bundle * kBundleLength + n + threadIdx.x % 32];
    if (cell != kernel::kPadding) own.add(x[cell], y[cell]);
  }
  for (int apart = 16; apart > 0; apart /= 2) {
    const auto other = [&](float value) { return __shfl_down_sync(kWholeWarp, value, apart); };
    own.merge({other(own.left), other(own.right), other(own.bottom), other(own.top)});
  }
  if (threadIdx.x % 32 == 0) bounds[bundle] = own;
}

}  // namespace

cudaError_t find_cell_tiles(const kernel::Tiling& tiling, const float* x, const float* y, U32 cells,
                            U32* tiles, cudaStream_t stream) {
  find_tiles<<<thread_blocks(cells), kBundleThreads, 0, stream>>>(tiling, x, y, cells, tiles);
  return cudaGetLastError();
}

cudaError_t sort_cells(const U32* tiles, U32 cells, U32* places, U32 tile_count, U32* numbers,
                       void* scratch, std::size_t& scratch_bytes, cudaStream_t stream) {
  const auto accumulate = [&] {
    return cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, places, places, tile_count,
                                         stream);
  };
  if (scratch == nullptr) return accumulate();
  const unsigned blocks = thread_blocks(cells + kBundleLength);
  if (const cudaError_t status = cudaMemsetAsync(places, 0, tile_count * sizeof(U32), stream))
    return status;
  take_places<<<blocks, kBundleThreads, 0, stream>>>(tiles, cells, places, nullptr);
  if (const cudaError_t status = accumulate()) return status;
  take_places<<<blocks, kBundleThreads, 0, stream>>>(tiles, cells, places, numbers);
  return cudaGetLastError();
}

cudaError_t bound_bundles(const U32* numbers, const float* x, const float* y, U32 cells,
                          kernel::PlaneBounds* bounds, cudaStream_t stream) {
  const U32 bundles = (cells + kBundleLength - 1) / kBundleLength;
  bound<<<thread_blocks(U64{bundles} * 32), kBundleThreads, 0, stream>>>(numbers, x, y, cells,
                                                                         bounds);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
