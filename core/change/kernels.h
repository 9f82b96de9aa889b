#pragma once

#include "core/change/examination.h"
#include "core/change/path_math.h"
#include "core/change/region_math.h"
#include "core/change/trend_math.h"
#include "core/compute/buffer.h"

namespace sounder::change {

/// The search of one tile for regions, under way.
class RegionSweep {
 public:
  virtual ~RegionSweep() = default;
  /// Works for a moment, and adds what it finds in any order. Gives the share done, 1 at the end.
  virtual double step(std::vector<Finding>& found) = 0;
};

/// A back end's part in looking for change. Values are floats or doubles in its memory.
class Kernels {
 public:
  virtual ~Kernels() = default;

  /// How many blocks in a row make a good tile.
  virtual int tile_blocks(const RegionTest& test, int frames) const = 0;
  virtual std::unique_ptr<RegionSweep> sweep(BufferPtr values, const RegionTile& tile) = 0;

  /// How many cells make a good tile of lines.
  virtual Index path_cells() const = 0;
  /// By line, then by start.
  virtual std::vector<Finding> find_paths(const Buffer& values, const PathTile& tile) = 0;
  /// How many steps fall in each of `step_bin`'s bins.
  virtual std::vector<std::uint64_t> count_steps(const Buffer& values, const PathTile& tile,
                                                 std::uint64_t prefix, int shift) = 0;

  /// How many cells of that many frames `fit_trends` gets through in a moment; at least one.
  virtual Index trend_cells(Index frames) const = 0;
  virtual void fit_trends(const Buffer& values, const TrendTile& tile, Range cells) = 0;
  virtual void examine(const Buffer& values, const Examination& examination, Range cells) = 0;

  /// Writes `fold_frames` of values[frame][cell] to `out`, from element `offset` on.
  virtual void fold(const Buffer& values, int frames, const double* weights, Buffer& out,
                    Index offset) = 0;
};

/// Calls `body` with a pointer to the buffer's floats or doubles.
template <class Body>
decltype(auto) with_values(const Buffer& values, Body&& body) {
  if (values.element() == Element::f32) return body(static_cast<const float*>(values.data()));
  return body(static_cast<const double*>(values.data()));
}

/// The share of a tile's pairs of frames that span more than `span`.
inline double share_beyond(const RegionTile& tile, int span) {
  const auto pairs_within = [&](double most) { return most * (2.0 * tile.frames - most - 1); };
  return 1 - pairs_within(span) / pairs_within(tile.test.longest_span(tile.frames));
}

}  // namespace sounder::change
