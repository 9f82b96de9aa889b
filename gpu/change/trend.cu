// A block fits one cell. Its slopes would not fit in shared memory, so their median is found a byte
// at a time, and they are worked out again for each.

#include "gpu/change/operations.h"

namespace sounder::gpu {
namespace {

using kernel::U64;

constexpr int kBins = 256;
constexpr int kFoldThreads = 256;

/// Whole numbers in the order of the values, and back.
__device__ U64 key_of(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}
__device__ U64 key_of(double value) {
  const U64 bits = __double_as_longlong(value);
  return bits >> 63 != 0 ? ~bits : bits | U64{1} << 63;
}
template <class T>
__device__ double value_of(U64 key) {
  constexpr U64 kSign = U64{1} << (8 * sizeof(T) - 1);
  const U64 bits = (key & kSign) != 0 ? key ^ kSign : ~key;
  return sizeof(T) == 4 ? __uint_as_float(static_cast<unsigned>(bits)) : __longlong_as_double(bits);
}

struct Tally {
  U64 s;
  U64 variance;
  int present;
  /// The key that is sought: its bytes so far, its rank among those that share them, and their
  /// number. Then the next key above it.
  U64 prefix;
  unsigned rank;
  unsigned sharing;
  U64 next;
};

template <class T, class Visit>
__device__ void for_each_key(const T* history, const change::TrendTile& tile, Visit visit) {
  const int n = tile.frames;
  // Each sample with those up to half way round a ring of them: every pair once.
  for (int pair = threadIdx.x; pair < n * (n - 1) / 2; pair += blockDim.x) {
    const int i = pair % n;
    const int j = (i + pair / n + 1) % n;
    const T slope = change::pair_slope(history[i], history[j], tile.years[i], tile.years[j]);
    if (kernel::present(history[i]) && kernel::present(history[j])) visit(key_of(slope));
  }
}

/// For the first warp: adds the byte of the bin that holds the rank.
__device__ void choose_bin(const unsigned* bins, Tally& tally) {
  constexpr int kEach = kBins / 32;
  int bin = threadIdx.x * kEach;
  unsigned own = 0;
  for (int k = 0; k < kEach; ++k) own += bins[bin + k];
  unsigned through = own;
  for (int step = 1; step < 32; step *= 2) {
    const unsigned earlier = __shfl_up_sync(~0U, through, step);
    if (threadIdx.x >= step) through += earlier;
  }
  unsigned rank = tally.rank - (through - own);  // huge if it lies in an earlier lane's bins
  __syncwarp();
  if (rank >= own) return;
  while (rank >= bins[bin]) rank -= bins[bin++];
  tally.prefix = tally.prefix << 8 | bin;
  tally.rank = rank;
  tally.sharing = bins[bin];
}

template <class T>
__global__ void fit(const T* values, change::TrendTile tile, std::int64_t first) {
  extern __shared__ double room[];
  __shared__ unsigned bins[kBins];
  __shared__ Tally tally;
  T* history = reinterpret_cast<T*>(room);
  const std::int64_t cell = first + blockIdx.x;
  for (int i = threadIdx.x; i < tile.frames; i += blockDim.x) {
    history[i] = values[i * tile.cells + cell];
  }
  if (threadIdx.x == 0) tally = {0, 0, 0, 0, 0, 0, ~U64{0}};
  __syncthreads();

  for (int j = threadIdx.x; j < tile.frames; j += blockDim.x) {
    if (!kernel::present(history[j])) continue;
    int lower = 0;
    int equal = 0;
    int higher = 0;
    for (int i = 0; i < j; ++i) {
      lower += history[i] < history[j];
      equal += history[i] == history[j];
      higher += history[i] > history[j];
    }
    atomicAdd(&tally.s, static_cast<U64>(lower - higher));
    atomicAdd(&tally.variance,
              change::variance_term(lower + equal + higher) - change::variance_term(equal));
    atomicAdd(&tally.present, 1);
  }
  __syncthreads();
  const unsigned slopes = tally.present * (tally.present - 1) / 2;
  if (slopes == 0) {
    if (threadIdx.x == 0) tile.slopes[cell] = tile.p[cell] = kernel::missing<double>();
    return;
  }

  if (threadIdx.x == 0) tally.rank = (slopes - 1) / 2;
  for (int shift = 8 * sizeof(T) - 8; shift >= 0; shift -= 8) {
    for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) bins[bin] = 0;
    __syncthreads();
    const U64 prefix = tally.prefix;
    for_each_key(history, tile, [&](U64 key) {
      if (key >> shift >> 8 == prefix) atomicAdd(bins + (key >> shift) % kBins, 1);
    });
    __syncthreads();
    if (threadIdx.x < 32) choose_bin(bins, tally);
    __syncthreads();
  }
  const U64 middle = tally.prefix;
  const bool needs_next = slopes % 2 == 0 && tally.rank + 1 == tally.sharing;
  if (needs_next) {
    U64 next = ~U64{0};
    for_each_key(history, tile, [&](U64 key) { next = key > middle ? min(next, key) : next; });
    atomicMin(&tally.next, next);
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  tile.slopes[cell] = kernel::finite_or_missing(
      (value_of<T>(middle) + value_of<T>(needs_next ? tally.next : middle)) / 2);
  tile.p[cell] = change::kendall_p(tally.s, tally.variance);
}

template <class T>
__global__ void fold(const T* values, int frames, std::int64_t cells, const double* weights,
                     T* out) {
  const std::int64_t cell = std::int64_t{blockIdx.x} * kFoldThreads + threadIdx.x;
  if (cell < cells) out[cell] = change::fold_frames(values + cell, frames, cells, weights);
}

}  // namespace

template <class T>
cudaError_t fit_cells(const T* values, const change::TrendTile& tile, std::int64_t first, int count,
                      cudaStream_t stream) {
  const int threads = tile.frames <= 64 ? 32 : 256;
  // The compiler reads the history four samples at a time, even at its end.
  fit<<<count, threads, (tile.frames + 3) * sizeof(T), stream>>>(values, tile, first);
  return cudaGetLastError();
}

template <class T>
cudaError_t fold_cells(const T* values, int frames, std::int64_t cells, const double* weights,
                       T* out, cudaStream_t stream) {
  const auto blocks = static_cast<unsigned>((cells + kFoldThreads - 1) / kFoldThreads);
  fold<<<blocks, kFoldThreads, 0, stream>>>(values, frames, cells, weights, out);
  return cudaGetLastError();
}

template cudaError_t fit_cells(const float*, const change::TrendTile&, int64_t, int, cudaStream_t);
template cudaError_t fit_cells(const double*, const change::TrendTile&, int64_t, int, cudaStream_t);
template cudaError_t fold_cells(const float*, int, int64_t, const double*, float*, cudaStream_t);
template cudaError_t fold_cells(const double*, int, int64_t, const double*, double*, cudaStream_t);

}  // namespace sounder::gpu
