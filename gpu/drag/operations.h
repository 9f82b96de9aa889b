#pragma once

// Launchers of the kernels that BundleKernels describes. They return at once. Those with `scratch`
// only tell its size if it is null.

#include <cuda_runtime_api.h>

#include <cstddef>

#include "core/kernel/addressing.h"
#include "core/kernel/bundles.h"
#include "core/kernel/moments.h"

namespace sounder::gpu {

/// A warp works on a bundle, and has 16 loads in flight for each of its threads.
constexpr kernel::U32 kBundleLength = 512;
constexpr kernel::U32 kBundleThreads = 256;

inline unsigned thread_blocks(unsigned long long threads) {
  return static_cast<unsigned>((threads + kBundleThreads - 1) / kBundleThreads);
}

cudaError_t find_cell_tiles(const kernel::Tiling& tiling, const float* x, const float* y,
                            kernel::U32 cells, kernel::U32* tiles, cudaStream_t stream);
/// `places` has a word for each tile.
cudaError_t sort_cells(const kernel::U32* tiles, kernel::U32 cells, kernel::U32* places,
                       kernel::U32 tile_count, kernel::U32* numbers, void* scratch,
                       std::size_t& scratch_bytes, cudaStream_t stream);
cudaError_t bound_bundles(const kernel::U32* numbers, const float* x, const float* y,
                          kernel::U32 cells, kernel::PlaneBounds* bounds, cudaStream_t stream);

cudaError_t find_bundle_sides(const kernel::Ring& ring, const kernel::PlaneBounds* bounds,
                              kernel::U32 count, kernel::Side* sides, cudaStream_t stream);

struct SidesChange {
  const kernel::Side* before;
  kernel::Side initial;
  const kernel::Side* after;

  SOUNDER_SHARED bool operator()(kernel::U32 b) const {
    return kernel::may_differ(before != nullptr ? before[b] : initial, after[b]);
  }
};

/// `firsts` and `starts` have `blocks` + 1 words.
cudaError_t list_bundles(const SidesChange& change, kernel::U32 count, const kernel::U32* firsts,
                         kernel::U32 blocks, kernel::U32* list, kernel::U32* starts, void* scratch,
                         std::size_t& scratch_bytes, cudaStream_t stream);
cudaError_t gather_cells(const kernel::Picks& picks, const kernel::Addressing& input, bool wide,
                         void* out, cudaStream_t stream);
cudaError_t copy_sorted_bundles(const kernel::Picks& picks, const void* sorted,
                                std::size_t cell_bytes, void* out, cudaStream_t stream);
cudaError_t mark_cells(const kernel::Picks& picks, const float* condition, kernel::U32* held,
                       kernel::Mark* marks, cudaStream_t stream);
cudaError_t weigh_marked(const kernel::Mark* marks, kernel::U32 cells, kernel::Mark wanted,
                         const double* weights, void* out, cudaStream_t stream);

cudaError_t sum_picked_bundles(const kernel::Picks& picks, const kernel::Mark* marks,
                               kernel::Gathered values, const double* weights,
                               kernel::Moments* table, cudaStream_t stream);
/// Into `blocks` partials.
cudaError_t merge_bundle_table(const kernel::Moments* table, const kernel::Side* sides,
                               kernel::U32 count, kernel::Moments* partials, int blocks,
                               cudaStream_t stream);
cudaError_t move_exact_bins(const kernel::ExactBins& bins, const kernel::Mark* marks,
                            kernel::U32 cells, const kernel::GatheredAxis& x,
                            const kernel::GatheredAxis& y, const double* weights,
                            int multiprocessors, cudaStream_t stream);
cudaError_t read_exact_weights(const kernel::ExactBins& bins, double* out, cudaStream_t stream);

}  // namespace sounder::gpu
