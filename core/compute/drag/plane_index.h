#pragma once

#include "core/compute/drag/bundle_kernels.h"
#include "core/compute/session.h"
#include "core/lang/outline.h"

namespace sounder {

/// The cells of a box, sorted into bundles that lie close together on the plane of two expressions.
/// Each block has bundles of its own, so that a cell's number takes four bytes.
class PlaneIndex {
 public:
  /// About what an index takes for each cell.
  static constexpr double kBytesPerCell = 4.2;

  /// Returns the index from the session's cache, after making or finishing it if need be. The
  /// cells' filter plays no part, and `fields` are the fields that will be gathered.
  static Task<std::shared_ptr<const PlaneIndex>> of(Session& session, Cells cells, Expr x, Expr y,
                                                    std::vector<FieldPtr> fields);

  /// Unique even among indexes of the same cells, since a GPU sorts equal cells in any order.
  std::uint64_t id() const { return numbers_->id(); }
  std::size_t block_count() const { return blocks_.size(); }
  kernel::U32 bundle_count() const { return firsts_.back(); }
  Index bundle_length() const { return length_; }
  /// The 64-bit words that hold a bit for each cell.
  Index bit_words() const { return bundle_count() * length_ / 64; }
  /// Picks `count` bundles, whose numbers are in the back end's memory.
  kernel::Picks picks(const kernel::U32* bundles, kernel::U32 count) const;
  kernel::Picks picks_of_block(std::size_t block) const;
  /// Copies a field's values at the cells of `picks`, which lie in that block.
  Task<bool> gather(Session& session, FieldPtr field, std::size_t block, kernel::Picks picks,
                    void* out) const;

  /// The side of the outline that each bundle is on.
  BufferPtr sides_of(Backend& backend, const Outline& outline) const;
  /// If `before` is null, all bundles were on the side `initial`.
  ChangedBundles changed(Backend& backend, const BufferPtr& before, kernel::Side initial,
                         const Buffer& after) const;

 private:
  Task<bool> sort_next_block(Session& session, Expr x, Expr y);

  Grid grid_;
  std::vector<Box> blocks_;
  std::size_t sorted_blocks_ = 0;
  Index length_ = 0;
  /// Each block's first bundle, and then the number of all bundles. `sent_firsts_` is a copy in the
  /// back end's memory.
  std::vector<kernel::U32> firsts_{0};
  BufferPtr sent_firsts_;
  BufferPtr numbers_;
  BufferPtr bounds_;
};

}  // namespace sounder
