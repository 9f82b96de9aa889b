#pragma once

#include "core/analysis/lattice.h"
#include "core/compute/lookahead.h"

namespace sounder {

/// A walk along z through the values of a lattice, as many planes at a time as the memory has room
/// for. A field whose blocks hold whole planes is read in place; other values are computed for it.
class Slabs {
 public:
  struct Options {
    /// The planes to go through, counted from the lattice's first.
    Range planes;
    /// How many of its last planes a slab hands on to the next.
    int overlap = 0;
    /// What the caller needs for each plane of a slab.
    std::size_t work_bytes = 0;
    /// Whether values that were computed stay for the next walk, if they are few enough.
    bool keep = false;
  };

  /// `cells` are from Lattice::cells_for.
  Slabs(Session& session, const Lattice& lattice, Cells cells, Expr value, const Options& options);

  /// Moves to the next slab. False after the last.
  Task<bool> next();
  /// The slab's values, until `next` is called again.
  const kernel::Points& points() const { return points_; }
  bool is_last() const { return end_ == options_.planes.end(); }
  /// The shares of the walk that are done before and after this slab.
  Interval progress() const { return progress_; }

 private:
  /// The planes of one block, or one plane of several blocks.
  struct Part {
    Range planes;
    std::shared_ptr<const void> owner;
    const char* data = nullptr;
  };

  Range planes_of(const Box& box) const;
  Task<Part> fetch(Box box);

  Session& session_;
  Cells cells_;
  Expr value_;
  Options options_;
  /// The field to read in place. Set if the values are just that field's, and each part is one
  /// block.
  FieldPtr in_place_;
  std::size_t plane_bytes_;
  Index step_ = 1;
  std::vector<Box> boxes_;
  std::optional<Lookahead> lookahead_;
  std::size_t fetched_ = 0;
  std::deque<Part> parts_;
  Index end_;
  BufferPtr table_;
  kernel::Points points_;
  Interval progress_{0, 0};
};

}  // namespace sounder
