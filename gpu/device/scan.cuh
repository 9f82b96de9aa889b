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

/// The values of cells `first` onwards. Those beyond the block repeat its last.
/// With `kDense` the input is dense and aligned.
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
  for (int i = 0; i < kGroup; ++i) {
    const U32 cell = min(first + i, cells - 1);
    group.cell[i] = data[kDense ? cell : input.offset(cell)];
  }
  return group;
}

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
