#pragma once

#include "gpu/device/moments.cuh"

namespace sounder::gpu {

extern __shared__ double bin_caches[];

/// A histogram in device memory. Atomics on one address there take turns, and real data puts a
/// third of its points in a few bins; so the first bins to arrive are summed in shared memory.
/// `Amount` is U32 for counts and double for weights, and `Total` is U64 or double.
template <class Amount, class Total>
struct BinsSink {
  static constexpr U32 kFree = 0xffffffff;

  CountSink counted;

  static __device__ Amount* amounts(const BinCache& cache) {
    return reinterpret_cast<Amount*>(reinterpret_cast<char*>(bin_caches) + cache.offset);
  }
  static __device__ U32* owners(const BinCache& cache) {
    return reinterpret_cast<U32*>(amounts(cache) + cache.slots);
  }

  /// A barrier must follow.
  __device__ void open(const SinkArguments& sink) const {
#pragma unroll 1
    for (U32 slot = threadIdx.x; slot < sink.cache.slots; slot += kScanThreads) {
      amounts(sink.cache)[slot] = 0;
      owners(sink.cache)[slot] = kFree;
    }
  }

  __device__ void add(const SinkArguments& sink, int column, int row, int columns, Amount amount) {
    if ((column | row) < 0 || !kernel::present(amount)) return;
    counted.add(true);
    const U32 bin = row * columns + column;
    const U32 slot = __umulhi(bin * sink.cache.multiplier, sink.cache.slots);
    // A slot changes hands only once, so a stale "free" is put right by the exchange.
    U32 owner = *static_cast<volatile U32*>(owners(sink.cache) + slot);
    if (owner == kFree) owner = atomicCAS(owners(sink.cache) + slot, kFree, bin);
    if (owner == bin || owner == kFree) {
      atomicAdd(amounts(sink.cache) + slot, amount);
    } else {
      atomicAdd(static_cast<Total*>(sink.buffer) + bin, static_cast<Total>(amount));
    }
  }

  /// A barrier must come first.
  __device__ void close(const SinkArguments& sink) {
#pragma unroll 1
    for (U32 slot = threadIdx.x; slot < sink.cache.slots; slot += kScanThreads) {
      const U32 bin = owners(sink.cache)[slot];
      if (bin == kFree) continue;
      atomicAdd(static_cast<Total*>(sink.buffer) + bin,
                static_cast<Total>(amounts(sink.cache)[slot]));
    }
    counted.close(sink);
  }
};

}  // namespace sounder::gpu
