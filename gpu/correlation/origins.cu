#include "gpu/correlation/operations.h"

namespace sounder::gpu {
namespace {

using kernel::U32;

constexpr int kThreads = 256;
constexpr U32 kNone = 0xffffffff;

/// Whether a cell's value is above `least`. Floats aren't widened, which is slow on most cards.
__device__ bool exceeds(const kernel::BlockValues& column, U32 cell, float least) {
  const U32 at = column.input.dense ? cell : column.input.offset(cell);
  if (column.wide) return static_cast<const double*>(column.input.data)[at] > least;
  return static_cast<const float*>(column.input.data)[at] > least;
}

/// Lowers `firsts[v]` to the first cell from `start` on that takes part and has variable v. Without
/// `start` it finds the first cell that takes part at all.
__global__ void find_first(const __grid_constant__ ProductArguments a, U32 cells, const U32* start,
                           U32* firsts) {
  const U32 from = start != nullptr ? *start : 0;
  if (from == kNone) return;
  volatile U32& first = firsts[blockIdx.y];
  for (U32 cell = from + blockIdx.x * kThreads + threadIdx.x; cell < cells && cell < first;
       cell += gridDim.x * kThreads) {
    if ((a.weights.input.data == nullptr || exceeds(a.weights, cell, 0)) &&
        (start == nullptr || exceeds(a.variables[blockIdx.y], cell, -INFINITY))) {
      // Of the lanes that have found one, the lowest has the first.
      const U32 least = __ffs(__activemask()) - 1;
      if (threadIdx.x % 32 == least) atomicMin(firsts + blockIdx.y, cell);
    }
  }
}

__global__ void read_origins(const __grid_constant__ ProductArguments a, const U32* firsts) {
  for (int v = threadIdx.x; v < a.count; v += kThreads) {
    a.sums[kernel::product_at(kernel::Product::origin, a.count, 0, v)] =
        firsts[v] == kNone ? 0 : a.variables[v].at(firsts[v]);
  }
}

}  // namespace

cudaError_t find_origins(const ProductArguments& arguments, U32 cells, U32* scratch,
                         int multiprocessors, cudaStream_t stream) {
  const int blocks = 4 * multiprocessors;
  U32* start = scratch + arguments.count;
  cudaMemsetAsync(scratch, 0xff, (arguments.count + 1) * sizeof(U32), stream);
  find_first<<<blocks, kThreads, 0, stream>>>(arguments, cells, nullptr, start);
  const dim3 grid(blocks / arguments.count + 1, arguments.count);
  find_first<<<grid, kThreads, 0, stream>>>(arguments, cells, start, scratch);
  read_origins<<<1, kThreads, 0, stream>>>(arguments, scratch);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
