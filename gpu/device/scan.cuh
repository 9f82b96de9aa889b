#pragma once

// The pieces that generated scan kernels are put together from (gpu/kernel_source.cpp).

#include "core/kernel/ops.h"
#include "gpu/device/bins.cuh"

namespace sounder::gpu {

template <class T>
struct alignas(16) Group {
  T cell[kGroup];
};

__device__ inline bool is_aligned(const void* address) {
  return reinterpret_cast<U64>(address) % 16 == 0;
}

/// With `kDense` the input is dense and aligned.
template <class T, bool kDense>
__device__ T load_cell(const kernel::Addressing& input, U32 cell) {
  return static_cast<const T*>(input.data)[kDense ? cell : input.offset(cell)];
}

/// The values of cells `first` onwards. Those beyond the block repeat its last.
template <class T, bool kDense>
__device__ Group<T> load_group(const kernel::Addressing& input, U32 first, U32 cells) {
  const T* data = static_cast<const T*>(input.data);
  if (kDense && first + kGroup <= cells) return *reinterpret_cast<const Group<T>*>(data + first);
  Group<T> group;
  if (!kDense && input.term_count > 0 && first + kGroup <= cells) {
    // Most groups lie within one run of the fastest term, and need but one offset.
    const kernel::Addressing::Term& term = input.terms[0];
    const bool repeats = term.period.value > 1;
    const kernel::Divisor run = repeats ? term.period : term.steps;
    if (run.divide(first) == run.divide(first + kGroup - 1)) {
      const T* from = data + input.offset(first);
#pragma unroll
      for (int i = 0; i < kGroup; ++i) group.cell[i] = from[repeats ? 0 : i * term.stride];
      return group;
    }
  }
#pragma unroll
  for (int i = 0; i < kGroup; ++i)
    group.cell[i] = load_cell<T, kDense>(input, min(first + i, cells - 1));
  return group;
}

/// 0 beyond the lasso's bounds; within them missing, for "not known yet".
template <class T>
__device__ T screen(const kernel::Lasso<T>& lasso, T x, T y) {
  const bool near = (x >= lasso.columns.low) & (x <= lasso.columns.high) & (y >= lasso.rows.low) &
                    (y <= lasso.rows.high);
  return near ? kernel::missing<T>() : 0;
}

/// A warp's cells that may pass the filter. They wait until there is one for each thread. All
/// threads of the warp must make each call.
struct Queue {
  U32 length = 0;

  static __device__ U32* cells() {
    __shared__ U32 of_warps[kScanThreads / 32][kQueueLength];
    return of_warps[threadIdx.x / 32];
  }

  __device__ void offer(bool wanted, U32 cell) {
    const U32 lanes = __ballot_sync(kWholeWarp, wanted);
    if (wanted) cells()[length + __popc(lanes & ((U32{1} << threadIdx.x % 32) - 1))] = cell;
    length += __popc(lanes);
  }

  /// Whether this thread gets a cell.
  __device__ bool take(U32& cell) {
    const U32 taken = min(length, U32{32});
    const bool gets = threadIdx.x % 32 < taken;
    length -= taken;
    __syncwarp();
    if (gets) cell = cells()[length + threadIdx.x % 32];
    __syncwarp();
    return gets;
  }
};

template <class T>
struct ValuesSink {
  CountSink counted;
  Group<T> group;

  __device__ void add(int i, bool active, T value) {
    group.cell[i] = active ? value : kernel::missing<T>();
    counted.add(active && kernel::present(value));
  }

  __device__ void store(const SinkArguments& sink, const Extent& extent, U32 first) const {
    T* out = static_cast<T*>(sink.buffer) + extent.first + first;
    if (first + kGroup <= extent.cells && is_aligned(out)) {
      *reinterpret_cast<Group<T>*>(out) = group;
      return;
    }
#pragma unroll
    for (int i = 0; i < kGroup; ++i) {
      if (first + i < extent.cells) out[i] = group.cell[i];
    }
  }

  __device__ void close(const SinkArguments& sink) { counted.close(sink); }
};

}  // namespace sounder::gpu
