#pragma once

#include "core/change/finding.h"

namespace sounder::change {

/// Tiles are made of square blocks with this side, which also give the results their order.
constexpr int kBlockSide = 256;
/// Of a region's height and width.
constexpr int kLargestSide = 512;

/// Sums over boxes. Tables of them may wrap round: the sum over a strip of a block never does.
struct Sums {
  /// Positive exactly if the box qualifies.
  std::uint64_t gain;
  /// Of the first frame, in levels.
  std::uint64_t before;
};

/// A rule for regions in whole numbers, which every tile of a search shares.
struct RegionTest {
  int height;
  int width;
  bool increase;
  /// The rate is p / q.
  std::int64_t p;
  std::int64_t q;
  /// The integer levels in one unit of the values: a power of two.
  double levels;

  /// The gain is the sum of both frames' levels, each times its weight.
  SOUNDER_SHARED std::int64_t weight_before(int span) const {
    return (increase ? -q : q) - p * span;
  }
  SOUNDER_SHARED std::int64_t weight_after() const { return increase ? q : -q; }

  /// The longest span over which a box can qualify: nothing loses more than all that it had.
  SOUNDER_SHARED int longest_span(int frames) const {
    return increase || p * (frames - 1) < q ? frames - 1 : static_cast<int>((q - 1) / p);
  }

  template <class T>
  SOUNDER_SHARED std::int64_t level(T value) const {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and far below 2^52
    return value > 0 ? static_cast<std::int64_t>(static_cast<double>(value) * levels + 0.5) : 0;
  }

  template <class T>
  SOUNDER_SHARED Sums of_cell(T first, T last, int span) const {
    if (!kernel::present(first) || !kernel::present(last)) return {0, 0};
    const std::int64_t before = level(first);
    return {static_cast<std::uint64_t>(weight_before(span) * before + weight_after() * level(last)),
            static_cast<std::uint64_t>(before)};
  }
};

/// A box in a tile's indices, from frame `frame` to `frame + span`.
struct Cuboid {
  int frame;
  int span;
  int y;
  int height;
  int x;
  int width;
};

/// All frames of a rectangle, as values[frame][row][column]: a core, and round it a halo of the
/// largest box less one. It yields the boxes whose first row and column lie in the core.
struct RegionTile {
  RegionTest test;
  int frames;
  int rows;
  int columns;
  /// The core, without its bottom row and right column.
  int top;
  int bottom;
  int left;
  int right;
  /// Where its cells lie among all that are searched.
  std::int64_t origin;
  std::int64_t frame_stride;
  std::int64_t row_stride;
  std::int64_t column_stride;

  SOUNDER_SHARED std::int64_t offset(int frame, int y, int x) const {
    return origin + frame * frame_stride + y * row_stride + x * column_stride;
  }

  SOUNDER_SHARED Finding finding(const Cuboid& box, const Sums& sums) const {
    const auto before = static_cast<std::int64_t>(sums.before);
    const std::int64_t after =
        (static_cast<std::int64_t>(sums.gain) - test.weight_before(box.span) * before) /
        test.weight_after();
    const auto change = static_cast<double>(after - before);
    return {offset(box.frame, box.y, box.x),
            offset(box.frame + box.span, box.y + box.height - 1, box.x + box.width - 1),
            fabs(change) / (static_cast<double>(before) * box.span), change / test.levels};
  }
};

/// From a summed-area table's row above a box and its last row.
SOUNDER_SHARED std::uint64_t box_sum(const std::uint64_t* above, const std::uint64_t* last, int x,
                                     int width) {
  return last[x + width] - last[x] - above[x + width] + above[x];
}

}  // namespace sounder::change
