// Each thread sums one tile of pairs over cells of its own, in its registers. Blocks that run
// together take other tiles of the same cells, which they find in the L2 cache.

#include "core/kernel/float_products.h"
#include "gpu/correlation/operations.h"

namespace sounder::gpu {
namespace {

using kernel::U32;

constexpr int kThreads = 128;
/// The sums of a larger tile off the diagonal wouldn't fit the registers.
constexpr int kTileSide = 3;

/// Adds a warp's sums to their totals.
struct AddUp {
  double* totals;

  __host__ __device__ void operator()([[maybe_unused]] long long at,
                                      [[maybe_unused]] double sum) const {
#ifdef __CUDA_ARCH__
    for (int apart = 16; apart > 0; apart /= 2) sum += __shfl_down_sync(0xffffffff, sum, apart);
    if (threadIdx.x % 32 == 0) atomicAdd(totals + at, sum);
#endif
  }
};

template <int kSide, bool kDiagonal, bool kWeighted>
__global__ void __launch_bounds__(kThreads, kDiagonal&& kSide < 4 ? 3 : 2)
    multiply_floats(const __grid_constant__ ProductArguments a, U32 first, U32 end) {
  using Tile = kernel::FloatTile<kSide, kDiagonal, kWeighted>;
  __shared__ kernel::BlockValues variables[Tile::kVariables];
  __shared__ float origins[Tile::kVariables];
  int row = blockIdx.x;
  int column = kDiagonal ? row : 1;
  while (!kDiagonal && row >= column) row -= column++;
  row *= kSide;
  column *= kSide;
  if (threadIdx.x < Tile::kVariables) {
    const int v = Tile::variable(threadIdx.x, row, column, a.count);
    variables[threadIdx.x] = a.variables[v];
    origins[threadIdx.x] =
        static_cast<float>(a.sums[kernel::product_at(kernel::Product::origin, a.count, 0, v)]);
  }
  __syncthreads();
  const U32 share = (end - first + gridDim.y - 1) / gridDim.y;
  // In whole rows of threads, so that their loads stay aligned.
  const U32 length = (share + kThreads - 1) / kThreads * kThreads;
  const U32 start = first + blockIdx.y * length;
  Tile tile;
  tile.add(variables, origins, a.weights, start + threadIdx.x, min(end, start + length), kThreads);
  tile.store(row, column, a.count, AddUp{a.sums});
}

template <int kSide, bool kDiagonal>
void launch(const ProductArguments& a, int tiles, U32 first, U32 end, int multiprocessors,
            cudaStream_t stream) {
  constexpr U32 kMostCells = kThreads * kernel::kMostTileCells;
  // Adding up a thread's sums takes doubles, so each should have many cells.
  constexpr U32 kLeastCells = kThreads * 64;
  const U32 cells = end - first;
  const U32 filling = min(cells / kLeastCells, static_cast<U32>(3 * multiprocessors / tiles));
  const dim3 grid(tiles, max((cells + kMostCells - 1) / kMostCells, filling));
  const auto function = a.weighted ? multiply_floats<kSide, kDiagonal, true>
                                   : multiply_floats<kSide, kDiagonal, false>;
  function<<<grid, kThreads, 0, stream>>>(a, first, end);
}

}  // namespace

cudaError_t add_float_products(const ProductArguments& arguments, U32 first, U32 end,
                               int multiprocessors, cudaStream_t stream) {
  if (first == end) return cudaSuccess;
  const int side = (arguments.count + kTileSide - 1) / kTileSide;
  if (arguments.count <= 2) {
    launch<2, true>(arguments, 1, first, end, multiprocessors, stream);
  } else if (arguments.count == 4) {
    launch<4, true>(arguments, 1, first, end, multiprocessors, stream);
  } else {
    launch<kTileSide, true>(arguments, side, first, end, multiprocessors, stream);
    const int others = side * (side - 1) / 2;
    if (others > 0)
      launch<kTileSide, false>(arguments, others, first, end, multiprocessors, stream);
  }
  return cudaGetLastError();
}

}  // namespace sounder::gpu
