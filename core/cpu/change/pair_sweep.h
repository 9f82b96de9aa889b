#pragma once

#include <array>
#include <span>

#include "core/change/kernels.h"

namespace sounder::cpu {

/// A qualifying rectangle. Its columns count from the start of a block's halo.
struct Rectangle {
  std::int16_t y;
  std::int16_t height;
  std::int16_t x;
  std::int16_t end;
};

/// The maximal rectangles that qualify for a pair of frames or for a pair that encloses it, sorted
/// by row and then tallest first. A shorter pair needs to know nothing else about the longer ones.
using Frontier = std::vector<Rectangle>;

/// Finds the regions of one block of a tile, for one pair of frames after another.
class PairSweep {
 public:
  /// `left` is the first column of the block's core.
  PairSweep(const Buffer& values, const change::RegionTile& tile, int left);

  /// `outer` are the frontiers of the pairs that start a frame sooner and end a frame later.
  Frontier run(int frame, int span, std::array<std::span<const Rectangle>, 2> outer,
               std::vector<change::Finding>& found);

 private:
  struct Columns {
    int begin;
    int end;
  };
  /// What is kept of the boundary above each row, for as long as a box can reach it.
  struct Edge {
    /// Summed-area tables, and each column's gain.
    std::vector<std::uint64_t> gain, before, column;
    /// The columns that hold all the gaining cells of the row above.
    Columns gaining;
    /// For the strip from the current row down to here: the farthest end of a qualifying
    /// rectangle that starts at or before each column, and holds the strip.
    std::vector<std::int16_t> reach;
    bool reaches;
  };

  Edge& edge(int y) { return edges_[y & (edges_.size() - 1)]; }
  void add_edge(int y);
  void inherit(Edge& bottom, const Edge& below) const;
  void raise(Edge& bottom, const Rectangle& rectangle);
  void search_strip(int y, int height, Columns gaining, std::vector<change::Finding>& found);

  const Buffer& values_;
  const change::RegionTile& tile_;
  /// The tile's column that counts as 0 here. `core_` and `columns_` count from it.
  int origin_;
  Columns core_;
  int columns_;

  int frame_ = 0;
  int span_ = 0;
  Frontier frontier_;
  std::vector<Edge> edges_;
  std::vector<Columns> gaining_;
  std::vector<std::int64_t> prefix_, rising_, falling_;
};

}  // namespace sounder::cpu
