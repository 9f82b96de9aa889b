#pragma once

#include "core/kernel/float_moments.h"
#include "gpu/device/arguments.h"

namespace sounder::gpu {

constexpr U32 kWholeWarp = 0xffffffff;

/// Joins the values of all threads of a warp, for each of them.
template <class T, class Join>
__device__ T over_warp(T value, Join join) {
  for (int apart = 16; apart > 0; apart /= 2)
    value = join(value, __shfl_xor_sync(kWholeWarp, value, apart));
  return value;
}

/// Merges the moments of all threads of a block into `*total`. Every thread must call it.
__device__ __noinline__ inline void merge_block(kernel::Moments own, kernel::Moments* total) {
  __shared__ kernel::Moments warps[32];
  const U32 lane = threadIdx.x % 32;
#pragma unroll 1
  for (int round = 0; round < 2; ++round) {
#pragma unroll 1
    for (int apart = 16; apart > 0; apart /= 2) {
      const auto other = [&](auto value) { return __shfl_down_sync(kWholeWarp, value, apart); };
      own.merge({other(own.count), other(own.weight), other(own.origin), other(own.first),
                 other(own.second), other(own.low), other(own.high)});
    }
    if (round == 1) break;
    if (lane == 0) warps[threadIdx.x / 32] = own;
    __syncthreads();
    own = threadIdx.x < blockDim.x / 32 ? warps[lane] : kernel::Moments{};
    __syncthreads();
  }
  if (threadIdx.x == 0) total->merge(own);
}

/// Counts cells. The other sinks use it for their counts too.
struct CountSink {
  U32 count = 0;

  __device__ void add(bool active) { count += active ? 1 : 0; }

  __device__ void close(const SinkArguments& sink) {
    for (int apart = 16; apart > 0; apart /= 2) count += __shfl_down_sync(kWholeWarp, count, apart);
    if (threadIdx.x % 32 == 0 && count > 0) atomicAdd(&sink.partials[blockIdx.x].count, U64{count});
  }
};

template <class T, bool kWeighted>
struct MomentsSink {
  U32 count = 0;
  T low = kernel::missing<T>();
  T high = kernel::missing<T>();
  double origin = 0;
  double weight = 0;
  double first = 0;
  double second = 0;

  __device__ void add(T value, double w) {
    if (!kernel::present(value) || (kWeighted && !kernel::present(w))) return;
    if (count++ == 0) origin = value;
    const double distance = value - origin;
    const double moment = kWeighted ? w * distance : distance;
    if (kWeighted) weight += w;
    first += moment;
    second = fma(moment, distance, second);
    low = fmin(low, value);
    high = fmax(high, value);
  }

  __device__ void close(const SinkArguments& sink) const {
    merge_block({count, kWeighted ? weight : count, origin, first, second, low, high},
                sink.partials + blockIdx.x);
  }
};

/// For floats, on a card whose doubles are slow.
template <bool kWeighted>
struct FloatMomentsSink : kernel::FloatMoments<kWeighted> {
  __device__ void close(const SinkArguments& sink) const {
    merge_block(this->moments(), sink.partials + blockIdx.x);
  }
};

}  // namespace sounder::gpu
