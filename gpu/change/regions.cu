// A box is reported on two conditions. It must be wider than every box that starts in its column
// and contains its strip and its pair of frames; this needs no communication between threads. And
// no such box that starts in an earlier column may reach as far; this is tested afterwards, on the
// few boxes that are left.

#include "gpu/change/operations.h"

namespace sounder::gpu {
namespace {

using change::kBlockSide;
using std::int64_t;
using std::uint16_t;
using std::uint64_t;

constexpr int kThreads = 256;
/// Marks a width that a box has of its own, and didn't inherit.
constexpr unsigned kOwn = 0x8000;
/// Prefix sums are skipped this many at a time.
constexpr int kGroup = 8;

int blocks_for(int count, int each) { return (count + each - 1) / each; }

__device__ int64_t table_row(const RegionSpan& s, int pair, int y) {
  return (int64_t{pair} * (s.tile.rows + 1) + y) * (s.tile.columns + 1);
}

__device__ int64_t width_row(const RegionSpan& s, int pair, int height, int y) {
  return ((int64_t{pair} * s.tile.test.height + height - 1) * s.tile.bottom + y) * s.pitch;
}

__device__ uint64_t running_sum(uint64_t value) {
  for (int step = 1; step < 32; step *= 2) {
    const uint64_t earlier = __shfl_up_sync(~0U, value, step);
    if (threadIdx.x >= step) value += earlier;
  }
  return value;
}

/// A warp for each row of the tables.
template <class T>
__global__ void sum_rows(const T* values, RegionSpan s) {
  const change::RegionTile& tile = s.tile;
  const int y = blockIdx.x * blockDim.y + threadIdx.y;
  if (y > tile.rows) return;
  const int64_t plane = int64_t{tile.rows} * tile.columns;
  const int64_t row = table_row(s, blockIdx.y, y);
  change::Sums carry{0, 0};
  for (int begin = 0; begin <= tile.columns; begin += 32) {
    const int x = begin + threadIdx.x;
    change::Sums own{0, 0};
    if (y > 0 && x > 0 && x <= tile.columns) {
      const T* cell = values + blockIdx.y * plane + int64_t{y - 1} * tile.columns + x - 1;
      own = tile.test.of_cell(*cell, cell[s.span * plane], s.span);
    }
    own = {carry.gain + running_sum(own.gain), carry.before + running_sum(own.before)};
    carry = {__shfl_sync(~0U, own.gain, 31), __shfl_sync(~0U, own.before, 31)};
    if (x > tile.columns) continue;
    s.gain[row + x] = own.gain;
    s.before[row + x] = own.before;
  }
}

__global__ void sum_columns(RegionSpan s) {
  constexpr int kAtOnce = 8;  // loads in flight
  const int x = blockIdx.x * kThreads + threadIdx.x;
  if (x > s.tile.columns) return;
  uint64_t* column = (blockIdx.z == 0 ? s.gain : s.before) + table_row(s, blockIdx.y, 0) + x;
  const int64_t stride = s.tile.columns + 1;
  uint64_t sum = 0;
  for (int y = 1; y <= s.tile.rows; y += kAtOnce) {
    uint64_t cells[kAtOnce];
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k)
      cells[k] = y + k <= s.tile.rows ? column[(y + k) * stride] : 0;
#pragma unroll
    for (int k = 0; k < kAtOnce; ++k) {
      if (y + k <= s.tile.rows) column[(y + k) * stride] = sum += cells[k];
    }
  }
}

/// A block for each stretch of a strip, and a thread for each column in which boxes start.
__global__ void __launch_bounds__(kBlockSide) widen(RegionSpan s, int height, int first_row) {
  extern __shared__ int64_t prefix[];
  const change::RegionTile& tile = s.tile;
  const int pair = blockIdx.z;
  const int y = first_row + blockIdx.y;
  const int origin = blockIdx.x * kBlockSide;
  const int own = threadIdx.x;
  const int x = origin + own;

  const int64_t at = width_row(s, pair, height, y) + x;
  const int64_t next_height = int64_t{tile.bottom} * s.pitch;
  const bool has_taller = x < tile.right && height < tile.test.height;
  const bool has_outer = x < tile.right && s.outer != nullptr;
  const unsigned holders[] = {
      has_taller && y > 0 ? s.widths[at + next_height - s.pitch] : 0U,
      has_taller && y + height < tile.rows ? s.widths[at + next_height] : 0U,
      has_outer && pair > 0 ? s.outer[at - next_height * tile.test.height] : 0U,
      has_outer && pair + s.span + 1 < tile.frames ? s.outer[at] : 0U};

  const int last = min(kBlockSide - 1 + tile.test.width, tile.columns - origin);
  const uint64_t* above = s.gain + table_row(s, pair, y) + origin;
  const uint64_t* below = s.gain + table_row(s, pair, y + height) + origin;
  // All loads are under way before the first is waited for.
  constexpr int kRounds = 1 + change::kLargestSide / kBlockSide;
  int64_t sums[kRounds];
#pragma unroll
  for (int k = 0; k < kRounds; ++k) {
    const int j = own + k * kBlockSide;
    sums[k] = j <= last ? change::box_sum(above, below, 0, j) : 0;
  }
#pragma unroll
  for (int k = 0; k < kRounds; ++k) {
    if (own + k * kBlockSide <= last) prefix[own + k * kBlockSide] = sums[k];
  }
  __syncthreads();
  bool gains = false;
  for (int j = own; j < last; j += kBlockSide) gains |= prefix[j + 1] > prefix[j];

  unsigned width = 0;
  for (const unsigned holder : holders) width = max(width, holder & ~kOwn);
  // Most strips have no column that gains, and so no box that does.
  if (__syncthreads_or(gains)) {
    int64_t* peaks = prefix + kBlockSide + tile.test.width;  // since the start of each group
    for (int j = own; j <= last; j += kBlockSide) {
      int64_t peak = prefix[j];
      for (int k = j - j % kGroup; k < j; ++k) peak = max(peak, prefix[k]);
      peaks[j] = peak;
    }
    __syncthreads();
    if (x < tile.right) {
      const int64_t start = prefix[own];
      const int least = own + width;
      int end = min(own + tile.test.width, last);
      while (end > least && peaks[end] <= start) end -= end % kGroup + 1;
      while (end > least && prefix[end] <= start) --end;
      if (end > least) width = (end - own) | kOwn;
    }
  }
  if (x < s.pitch) s.widths[at] = width;
}

/// A thread for each eight widths.
__global__ void collect(RegionSpan s, change::Finding* found, uint64_t room, kernel::U64* count) {
  const change::RegionTile& tile = s.tile;
  const int index = blockIdx.x * kThreads + threadIdx.x;
  const int begin = index % (s.pitch / 8) * 8;
  const int y = tile.top + index / (s.pitch / 8);
  const int height = blockIdx.y + 1;
  const int pair = blockIdx.z;
  if (y >= tile.bottom || y + height > tile.rows) return;
  const uint16_t* widths = s.widths + width_row(s, pair, height, y);
  const uint4 eight = *reinterpret_cast<const uint4*>(widths + begin);
  if (((eight.x | eight.y | eight.z | eight.w) & (kOwn << 16 | kOwn)) == 0) return;
  for (int x = max(begin, tile.left); x < begin + 8; ++x) {
    if ((widths[x] & kOwn) == 0) continue;
    const int width = widths[x] & ~kOwn;
    const int earliest = max(0, x + width - tile.test.width);
    int rival = x - 1;
    while (rival >= earliest && rival + static_cast<int>(widths[rival] & ~kOwn) < x + width)
      --rival;
    if (rival >= earliest) continue;
    const uint64_t place = atomicAdd(count, 1);
    if (place >= room) continue;
    const int64_t above = table_row(s, pair, y);
    const int64_t below = table_row(s, pair, y + height);
    found[place] = tile.finding({pair, s.span, y, height, x, width},
                                {change::box_sum(s.gain + above, s.gain + below, x, width),
                                 change::box_sum(s.before + above, s.before + below, x, width)});
  }
}

}  // namespace

template <class T>
cudaError_t sum_areas(const T* values, const RegionSpan& pairs, cudaStream_t stream) {
  constexpr int kWarps = 4;
  const change::RegionTile& tile = pairs.tile;
  const int count = tile.frames - pairs.span;
  sum_rows<<<dim3(blocks_for(tile.rows + 1, kWarps), count), dim3(32, kWarps), 0, stream>>>(values,
                                                                                            pairs);
  sum_columns<<<dim3(blocks_for(tile.columns + 1, kThreads), count, 2), kThreads, 0, stream>>>(
      pairs);
  return cudaGetLastError();
}

template cudaError_t sum_areas(const float*, const RegionSpan&, cudaStream_t);
template cudaError_t sum_areas(const double*, const RegionSpan&, cudaStream_t);

cudaError_t find_widths(const RegionSpan& pairs, cudaStream_t stream) {
  const change::RegionTile& tile = pairs.tile;
  const std::size_t shared = 2 * (kBlockSide + tile.test.width) * sizeof(int64_t);
  for (int height = min(tile.test.height, tile.rows); height > 0; --height) {
    // A strip that ends above the core holds none of its boxes.
    const int first_row = max(0, tile.top - height + 1);
    const int rows = min(tile.bottom, tile.rows - height + 1) - first_row;
    const dim3 grid(blocks_for(tile.right, kBlockSide), rows, tile.frames - pairs.span);
    widen<<<grid, kBlockSide, shared, stream>>>(pairs, height, first_row);
  }
  return cudaGetLastError();
}

cudaError_t collect_regions(const RegionSpan& pairs, change::Finding* found, uint64_t room,
                            kernel::U64* count, cudaStream_t stream) {
  const change::RegionTile& tile = pairs.tile;
  const dim3 grid(blocks_for(pairs.pitch / 8 * (tile.bottom - tile.top), kThreads),
                  tile.test.height, tile.frames - pairs.span);
  collect<<<grid, kThreads, 0, stream>>>(pairs, found, room, count);
  return cudaGetLastError();
}

}  // namespace sounder::gpu
