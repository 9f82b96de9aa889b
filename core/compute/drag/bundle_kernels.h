#pragma once

#include "core/compute/buffer.h"
#include "core/kernel/addressing.h"
#include "core/kernel/bundles.h"
#include "core/kernel/moments.h"

namespace sounder {

/// The bundles that may have changed sides.
struct ChangedBundles {
  /// The bundles' numbers, ascending.
  BufferPtr list;
  /// Where each block's bundles start in `list`, and as the last entry the length of `list`.
  std::vector<kernel::U32> starts;
};

/// What a back end does to index a brushed plane and to follow a brush on it. Pointers are to the
/// back end's memory.
class BundleKernels {
 public:
  virtual ~BundleKernels() = default;

  /// The number of cells in a bundle.
  virtual int bundle_length() const = 0;
  /// How many cells are best gathered at a time.
  virtual Index sweep_cells() const = 0;

  /// The tile of each cell of a block, as words. x and y are floats.
  virtual BufferPtr find_tiles(const kernel::Tiling& tiling, const Buffer& x, const Buffer& y) = 0;
  /// Writes the cells' numbers in the order of their tiles, and pads the last bundle.
  virtual void sort_by_tile(const Buffer& tiles, kernel::U32 tile_count, kernel::U32* numbers) = 0;
  virtual void find_bounds(const kernel::U32* numbers, const Buffer& x, const Buffer& y,
                           kernel::PlaneBounds* bounds) = 0;

  /// A kernel::Side for each of `count` bundles.
  virtual BufferPtr find_sides(const kernel::Ring& ring, const kernel::PlaneBounds* bounds,
                               kernel::U32 count) = 0;
  /// If `before` is null, all bundles were on the side `initial`. `firsts` has the number of each
  /// block's first bundle, and then `count`.
  virtual ChangedBundles list_changed(const kernel::Side* before, kernel::Side initial,
                                      const kernel::Side* after, kernel::U32 count,
                                      const Buffer& firsts) = 0;

  /// Copies the values at the cells of bundles of one block.
  virtual void gather(const kernel::Picks& picks, const kernel::Addressing& input, bool wide,
                      void* out) = 0;
  /// Like `gather`, for bundles of any blocks, from a copy that is sorted in the order of the
  /// bundles.
  virtual void copy_bundles(const kernel::Picks& picks, const Buffer& sorted, void* out) = 0;
  /// A kernel::Mark for each gathered cell. `held` has a bit for each cell of all bundles, which
  /// says whether it was selected; it is set to `condition`.
  virtual BufferPtr mark(const kernel::Picks& picks, const float* condition, kernel::U32* held) = 0;
  /// The weight, or else 1 as a float, of the cells marked `wanted`; missing for the others.
  virtual BufferPtr weights_at(const kernel::Mark* marks, kernel::U32 cells, kernel::Mark wanted,
                               const double* weights) = 0;

  /// Sets each picked bundle's entry of `table` to the moments of its selected cells. Without
  /// values only they are counted. `weights` may be null.
  virtual void sum_bundles(const kernel::Picks& picks, const kernel::Mark* marks,
                           kernel::Gathered values, const double* weights,
                           kernel::Moments* table) = 0;
  /// Merges the entries; if `sides` is given, of the bundles that aren't outside.
  virtual kernel::Moments merge_bundles(const kernel::Moments* table, const kernel::Side* sides,
                                        kernel::U32 count) = 0;

  /// `size` 64-bit zeros.
  virtual BufferPtr zeros(Index size) = 0;
  virtual BufferPtr duplicate(const Buffer& buffer) = 0;
  /// Adds the gained cells and subtracts the lost ones. `weights` may be null.
  virtual void move_bins(const kernel::ExactBins& bins, const kernel::Mark* marks,
                         kernel::U32 cells, const kernel::GatheredAxis& x,
                         const kernel::GatheredAxis& y, const double* weights) = 0;
  /// A copy, as counts or as doubles.
  virtual BufferPtr read_bins(const kernel::ExactBins& bins, Element element) = 0;
};

}  // namespace sounder
