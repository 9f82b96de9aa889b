// Taking gathered cells into bins.

#include <algorithm>

#include "gpu/device/moments.cuh"
#include "gpu/drag/operations.h"

namespace sounder::gpu {
namespace {

using kernel::Mark;

/// Histograms of up to this many words are summed in shared memory first.
constexpr int kSharedWords = 4096;

/// The sum of `value` over the threads of `peers`, for the first of them.
__device__ long long over_peers(U32 peers, long long value) {
  const U32 lane = threadIdx.x % 32;
  U32 rank = __popc(peers & ((U32{1} << lane) - 1));
  // In each round those of odd rank hand their sums to the peer before them, and drop out.
  for (U32 above = peers & (~U32{1} << lane); __any_sync(kWholeWarp, above != 0); rank /= 2) {
    const long long next = __shfl_sync(kWholeWarp, value, above != 0 ? __ffs(above) - 1 : lane);
    if (above != 0) value += next;
    above &= ~__ballot_sync(kWholeWarp, rank % 2 != 0);
  }
  return value;
}

/// The cells of a warp are of one bundle, and so mostly of a few bins. Each bin is added to once.
template <bool kShared>
__global__ void move_bins(const kernel::ExactBins bins, const Mark* marks, U32 cells,
                          const kernel::GatheredAxis x, const kernel::GatheredAxis y,
                          const double* weights) {
  __shared__ U64 own[kShared ? kSharedWords : 1];
  const int words = bins.bins * bins.digits;
  U64* totals = reinterpret_cast<U64*>(bins.sums);
  U64* sums = kShared ? own : totals;
  if (kShared) {
    for (int i = threadIdx.x; i < words; i += kBundleThreads) own[i] = 0;
    __syncthreads();
  }
  int count = 0;
  // Whole warps go round, since `cells` is a multiple of 32.
  const U32 stride = gridDim.x * kBundleThreads;
  U32 cell = blockIdx.x * kBundleThreads + threadIdx.x;
  for (Mark next = cell < cells ? marks[cell] : Mark::never; cell < cells; cell += stride) {
    int sign = kernel::sign_of(next);
    if (cell + stride < cells) next = marks[cell + stride];
    if (!__any_sync(kWholeWarp, sign != 0)) continue;
    const int column = x.index(cell);
    const int row = y.index(cell);
    if ((column | row) < 0 || (weights != nullptr && !kernel::present(weights[cell]))) sign = 0;
    count += sign;
    const int bin = sign != 0 ? row * bins.columns + column : -1;
    const U32 peers = __match_any_sync(kWholeWarp, bin);
    const bool leads = sign != 0 && __ffs(peers) - 1 == threadIdx.x % 32;
    if (weights == nullptr) {
      const long long gained = __popc(peers & __ballot_sync(kWholeWarp, sign > 0));
      if (leads) atomicAdd(sums + bin, static_cast<U64>(2 * gained - __popc(peers)));
      continue;
    }
    double rest = sign != 0 ? weights[cell] * bins.scale : 0;
    for (int d = 0; d < bins.digits; ++d) {
      const long long digit = over_peers(peers, sign * bins.next_digit(rest));
      if (leads) atomicAdd(sums + bin * bins.digits + d, static_cast<U64>(digit));
    }
  }
  count = over_warp(count, [](int a, int b) { return a + b; });
  if (threadIdx.x % 32 == 0 && count != 0)
    atomicAdd(totals + words, static_cast<U64>(static_cast<long long>(count)));
  if (!kShared) return;
  __syncthreads();
  for (int i = threadIdx.x; i < words; i += kBundleThreads) {
    if (own[i] != 0) atomicAdd(totals + i, own[i]);
  }
}

__global__ void read_weights(const kernel::ExactBins bins, double* out) {
  const int bin = blockIdx.x * kBundleThreads + threadIdx.x;
  if (bin < bins.bins) out[bin] = bins.weight_in(bin);
}

}  // namespace

cudaError_t move_exact_bins(const kernel::ExactBins& bins, const Mark* marks, U32 cells,
                            const kernel::GatheredAxis& x, const kernel::GatheredAxis& y,
                            const double* weights, int multiprocessors, cudaStream_t stream) {
  const auto move = bins.size() <= kSharedWords ? move_bins<true> : move_bins<false>;
  const unsigned blocks =
      std::min(thread_blocks(cells), (bins.size() <= kSharedWords ? 6U : 8U) * multiprocessors);
  move<<<blocks, kBundleThreads, 0, stream>>>(bins, marks, cells, x, y, weights);
  return cudaGetLastError();
}

cudaError_t read_exact_weights(const kernel::ExactBins& bins, double* out, cudaStream_t stream) {
  read_weights<<<thread_blocks(bins.bins), kBundleThreads, 0, stream>>>(bins, out);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
