#pragma once

#include <array>
#include <functional>

#include "core/geo/sphere.h"

namespace sounder {

/// A box in space. It starts empty.
struct SphereBox {
  std::array<float, 3> low{2, 2, 2};
  std::array<float, 3> high{-2, -2, -2};

  /// The box that encloses a polygon on the unit sphere.
  static SphereBox round(std::span<const Vector> corners);
  void add(const SphereBox& other);
  bool meets(const SphereBox& other) const {
    return other.high[2] >= low[2] && other.low[2] <= high[2] && other.high[0] >= low[0] &&
           other.low[0] <= high[0] && other.high[1] >= low[1] && other.low[1] <= high[1];
  }
};

/// A quadtree over the indices of a grid's cells, with a box round each square of them.
/// Immutable; any thread.
class BoxTree {
 public:
  /// `of_cell` is given a column and a row, from several threads.
  BoxTree(Index nx, Index ny, const std::function<SphereBox(Index, Index)>& of_cell);

  /// Offers `accept` the column and row of every cell that may meet `box`, until it returns true.
  /// Gives j · nx + i of that cell, or -1.
  template <class Accept>
  Index find(const SphereBox& box, const Accept& accept) const {
    return levels_.back().boxes.empty() ? -1 : find_below(box, accept, levels_.size() - 1, 0, 0);
  }

 private:
  /// Cells along the side of a leaf.
  static constexpr Index kLeaf = 4;

  struct Level {
    Index nx;
    Index ny;
    std::vector<SphereBox> boxes;
  };

  template <class Accept>
  Index find_below(const SphereBox& box, const Accept& accept, std::size_t level, Index i,
                   Index j) const {
    if (!levels_[level].boxes[j * levels_[level].nx + i].meets(box)) return -1;
    const Index parts = level == 0 ? kLeaf : 2;
    const Index nx = level == 0 ? nx_ : levels_[level - 1].nx;
    const Index ny = level == 0 ? ny_ : levels_[level - 1].ny;
    for (Index row = j * parts; row < std::min((j + 1) * parts, ny); ++row) {
      for (Index column = i * parts; column < std::min((i + 1) * parts, nx); ++column) {
        if (level > 0) {
          const Index cell = find_below(box, accept, level - 1, column, row);
          if (cell >= 0) return cell;
        } else if (accept(column, row)) {
          return row * nx + column;
        }
      }
    }
    return -1;
  }

  Index nx_;
  Index ny_;
  /// From the leaves to the root.
  std::vector<Level> levels_;
};

}  // namespace sounder
