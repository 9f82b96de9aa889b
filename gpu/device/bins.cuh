#pragma once

// Histograms in device memory. Atomics on one address there take turns, and real data puts a third
// of its points in a few bins; so the first bins to arrive are summed in shared memory.

#include "gpu/device/moments.cuh"

namespace sounder::gpu {

extern __shared__ double bin_caches[];

/// A `BinCache` whose slots hold `kLength` of `T` each, and belong to the first key that asks.
template <class T, int kLength>
struct Slots {
  static constexpr U32 kFree = 0xffffffff;

  const BinCache& cache;

  __device__ T* contents() const {
    return reinterpret_cast<T*>(reinterpret_cast<char*>(bin_caches) + cache.offset);
  }
  __device__ U32* owners() const {
    return reinterpret_cast<U32*>(contents() + cache.slots * kLength);
  }

  /// A barrier must follow.
  __device__ void clear() const {
#pragma unroll 1
    for (U32 i = threadIdx.x; i < cache.slots * kLength; i += kScanThreads) {
      contents()[i] = 0;
      if (i < cache.slots) owners()[i] = kFree;
    }
  }

  /// Sets `slot` to the key's slot, and returns whether the key owns it.
  __device__ bool claim(U32 key, U32& slot) const {
    slot = __umulhi(key * cache.multiplier, cache.slots);
    // A slot changes hands only once, so a stale "free" is put right by the exchange.
    U32 owner = *static_cast<volatile U32*>(owners() + slot);
    if (owner == kFree) owner = atomicCAS(owners() + slot, kFree, key);
    return owner == key || owner == kFree;
  }
};

/// A slot counts a page of neighbouring bins in 16 bits each. Of a word's two bins the odd one is
/// the lower half, so that what it carries over always lands in a bin that exists.
struct CountsSink {
  using Pages = Slots<U32, kPageBins / 2>;

  CountSink counted;

  __device__ void open(const SinkArguments& sink) const { Pages{sink.cache}.clear(); }

  __device__ void add(const SinkArguments& sink, int column, int row, int columns) {
    if ((column | row) < 0) return;
    counted.add(true);
    const U32 bin = row * columns + column;
    U64* total = static_cast<U64*>(sink.buffer) + bin;
    const Pages pages{sink.cache};
    U32 slot = 0;
    if (!pages.claim(bin / kPageBins, slot)) {
      atomicAdd(total, U64{1});
      return;
    }
    const U32 shift = ~bin % 2 * 16;
    const U32 before =
        atomicAdd(pages.contents() + (slot * kPageBins + bin % kPageBins) / 2, U32{1} << shift);
    if ((before >> shift & 0xffff) != 0xffff) return;
    atomicAdd(total, U64{0x10000});
    // The lower half overflowed into the upper half, so correct that bin: subtract the stray 1, and
    // add 0x10000 if the carry wrapped it to zero.
    if (shift == 0) atomicAdd(total - 1, before == 0xffffffff ? U64{0xffff} : ~U64{0});
  }

  /// A barrier must come first.
  __device__ void close(const SinkArguments& sink) {
    const Pages pages{sink.cache};
#pragma unroll 1
    for (U32 i = threadIdx.x; i < sink.cache.slots * kPageBins; i += kScanThreads) {
      const U64 count = pages.contents()[i / 2] >> (~i % 2 * 16) & 0xffff;
      if (count == 0) continue;
      const U32 bin = pages.owners()[i / kPageBins] * kPageBins + i % kPageBins;
      atomicAdd(static_cast<U64*>(sink.buffer) + bin, count);
    }
    counted.close(sink);
  }
};

/// A slot sums the weights of one bin.
struct WeightsSink {
  using Sums = Slots<double, 1>;

  CountSink counted;

  __device__ void open(const SinkArguments& sink) const { Sums{sink.cache}.clear(); }

  __device__ void add(const SinkArguments& sink, int column, int row, int columns, double weight) {
    if ((column | row) < 0 || !kernel::present(weight)) return;
    counted.add(true);
    const U32 bin = row * columns + column;
    const Sums sums{sink.cache};
    U32 slot = 0;
    if (sums.claim(bin, slot)) {
      atomicAdd(sums.contents() + slot, weight);
    } else {
      atomicAdd(static_cast<double*>(sink.buffer) + bin, weight);
    }
  }

  /// A barrier must come first.
  __device__ void close(const SinkArguments& sink) {
    const Sums sums{sink.cache};
#pragma unroll 1
    for (U32 slot = threadIdx.x; slot < sink.cache.slots; slot += kScanThreads) {
      const U32 bin = sums.owners()[slot];
      if (bin != Sums::kFree)
        atomicAdd(static_cast<double*>(sink.buffer) + bin, sums.contents()[slot]);
    }
    counted.close(sink);
  }
};

}  // namespace sounder::gpu
