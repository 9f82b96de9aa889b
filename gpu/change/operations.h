#pragma once

// Launchers of the kernels that look for change. They return at once. T is float or double.

#include <cuda_runtime_api.h>

#include "core/change/examination.h"
#include "core/change/path_math.h"
#include "core/change/region_math.h"
#include "core/change/trend_math.h"

namespace sounder::gpu {

/// The pairs of frames of a tile that have one span, and their tables in device memory.
struct RegionSpan {
  change::RegionTile tile;
  int span;
  /// Summed-area tables, as [pair][rows + 1][columns + 1].
  std::uint64_t* gain;
  std::uint64_t* before;
  /// As [pair][height - 1][tile.bottom][pitch]: the width of the widest qualifying box that starts
  /// in this column and holds the strip and the pair. `outer` is that of the next span, or null.
  std::uint16_t* widths;
  const std::uint16_t* outer;
  /// A multiple of 8.
  int pitch;
};

template <class T>
cudaError_t sum_areas(const T* values, const RegionSpan& pairs, cudaStream_t stream);
cudaError_t find_widths(const RegionSpan& pairs, cudaStream_t stream);
/// Counts the regions in `count`, and writes as many as `found` has room for.
cudaError_t collect_regions(const RegionSpan& pairs, change::Finding* found, std::uint64_t room,
                            kernel::U64* count, cudaStream_t stream);

/// `tails` is [sample][line]. `counts` gets the number of paths in each line.
template <class T>
cudaError_t search_lines(const T* values, const change::PathTile& tile, change::Tail* tails,
                         int* counts, cudaStream_t stream);
/// Running sums in place. Without `room` it tells how many `bytes` of that it needs.
cudaError_t accumulate(int* counts, int lines, void* room, std::size_t& bytes, cudaStream_t stream);
cudaError_t collect_paths(const change::PathTile& tile, const change::Tail* tails, const int* ends,
                          change::Finding* found, cudaStream_t stream);
template <class T>
cudaError_t bin_steps(const T* values, const change::PathTile& tile, std::uint64_t prefix,
                      int shift, kernel::U64* counts, cudaStream_t stream);

template <class T>
cudaError_t fit_cells(const T* values, const change::TrendTile& tile, std::int64_t first, int count,
                      cudaStream_t stream);
/// `room` has a double for each frame of those cells.
template <class T>
cudaError_t examine_cells(const T* values, const change::Examination& examination,
                          std::int64_t first, int count, double* room, cudaStream_t stream);
template <class T>
cudaError_t fold_cells(const T* values, int frames, std::int64_t cells, const double* weights,
                       T* out, cudaStream_t stream);

}  // namespace sounder::gpu
