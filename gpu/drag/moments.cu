// The moments of each bundle, and of all.

#include "core/kernel/float_pair.h"
#include "gpu/device/moments.cuh"
#include "gpu/drag/operations.h"

namespace sounder::gpu {
namespace {

using kernel::as_pair;
using kernel::exponent_of;
using kernel::FloatPair;
using kernel::Mark;
using kernel::Moments;

/// A thread's cells of a bundle, which lie 32 apart.
constexpr int kEach = kBundleLength / 32;
constexpr int kMergingThreads = 1024;

/// The warp's sums about `low`, but for the count.
template <bool kWeighted>
__device__ Moments sum_distances(const double* values, const double* weights, double low,
                                 double high) {
  double weight = 0;
  double first = 0;
  double second = 0;
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    if (!kernel::present(values[i])) continue;
    const double distance = values[i] - low;
    const double moment = kWeighted ? weights[32 * i] * distance : distance;
    if (kWeighted) weight += weights[32 * i];
    first += moment;
    second = fma(moment, distance, second);
  }
  const auto total = [](double own) {
    return over_warp(own, [](double a, double b) { return a + b; });
  };
  return {0, kWeighted ? total(weight) : 0, low, total(first), total(second), low, high};
}

/// In pairs of floats, since most cards do doubles at a 64th of the speed. Values and weights are
/// scaled to about 1, so that no product leaves the floats' range.
template <bool kWeighted>
__device__ Moments sum_distances(const float* values, const double* weights, float low,
                                 float high) {
  const int size = kernel::magnitude_of(fmaxf(-low, high));
  const float scale = kernel::power_of_two(-size);
  int top = 0;
#pragma unroll
  for (int i = 0; kWeighted && i < kEach; ++i) {
    if (kernel::present(values[i])) top = max(top, exponent_of(weights[32 * i]));
  }
  top = kWeighted ? over_warp(top, [](int a, int b) { return max(a, b); }) : kernel::kExponentOfOne;
  FloatPair weight{};
  FloatPair first{};
  FloatPair second{};
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    if (!kernel::present(values[i])) continue;
    const FloatPair distance = FloatPair::sum(values[i] * scale, -low * scale);
    FloatPair moment = distance;
    if (kWeighted) {
      const FloatPair own = as_pair(weights[32 * i], top);
      weight.add(own);
      moment = distance.times(own);
    }
    first.add(moment);
    second.add(moment.times(distance));
  }
  const auto total = [&](FloatPair own, int power) {
    for (int apart = 16; apart > 0; apart /= 2) {
      own.carry();
      own.add({__shfl_xor_sync(kWholeWarp, own.high, apart),
               __shfl_xor_sync(kWholeWarp, own.low, apart)});
    }
    return ldexp(own.value(), top - kernel::kExponentOfOne + power * size);
  };
  return {0, kWeighted ? total(weight, 0) : 0, low, total(first, 1), total(second, 2), low, high};
}

/// A warp for each bundle. Its threads share an origin, so that their sums simply add.
template <class T, bool kWeighted>
__global__ void sum_bundles(const kernel::Picks picks, const Mark* marks, const T* values,
                            const double* weights, Moments* table) {
  const U32 pick = (blockIdx.x * kBundleThreads + threadIdx.x) / 32;
  if (pick >= picks.count) return;
  const U32 first = pick * kBundleLength + threadIdx.x % 32;
  T own[kEach];
  T low = kernel::missing<T>();
  T high = kernel::missing<T>();
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    const U32 cell = first + 32 * i;
    const T value = values != nullptr ? values[cell] : 0;
    const bool counts = kernel::is_selected(marks[cell]) &&
                        (!kWeighted || exponent_of(weights[cell]) != kernel::kExponentOfMissing);
    own[i] = counts ? value : kernel::missing<T>();
    low = fmin(low, own[i]);
    high = fmax(high, own[i]);
  }
  low = over_warp(low, [](T a, T b) { return fmin(a, b); });
  high = over_warp(high, [](T a, T b) { return fmax(a, b); });
  Moments total{};
  if (kernel::present(low)) {
    U32 count = 0;
#pragma unroll
    for (int i = 0; i < kEach; ++i) count += kernel::present(own[i]) ? 1 : 0;
    total = sum_distances<kWeighted>(own, weights + first, low, high);
    total.count = over_warp(count, [](U32 a, U32 b) { return a + b; });
    if (!kWeighted) total.weight = total.count;
  }
  if (threadIdx.x % 32 == 0) table[picks.bundles[pick]] = total;
}

__global__ void __launch_bounds__(kMergingThreads)
    merge_table(const Moments* table, const kernel::Side* sides, U32 count, Moments* partials) {
  Moments own{};
  for (U32 b = blockIdx.x * kMergingThreads + threadIdx.x; b < count;
       b += gridDim.x * kMergingThreads) {
    if (sides == nullptr || sides[b] != kernel::Side::outside) own.merge(table[b]);
  }
  merge_block(own, partials + blockIdx.x);
}

}  // namespace

cudaError_t sum_picked_bundles(const kernel::Picks& picks, const Mark* marks,
                               kernel::Gathered values, const double* weights, Moments* table,
                               cudaStream_t stream) {
  const auto launch = [&](auto* own) {
    using T = std::decay_t<decltype(*own)>;
    const auto sum = weights != nullptr ? sum_bundles<T, true> : sum_bundles<T, false>;
    sum<<<thread_blocks(U64{picks.count} * 32), kBundleThreads, 0, stream>>>(picks, marks, own,
                                                                             weights, table);
  };
  values.wide ? launch(static_cast<const double*>(values.data))
              : launch(static_cast<const float*>(values.data));
  return cudaGetLastError();
}

cudaError_t merge_bundle_table(const Moments* table, const kernel::Side* sides, U32 count,
                               Moments* partials, int blocks, cudaStream_t stream) {
  merge_table<<<blocks, kMergingThreads, 0, stream>>>(table, sides, count, partials);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
