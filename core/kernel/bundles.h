#pragma once

// The index of a brushed plane holds cell numbers in bundles of equal length, whose cells lie close
// together on that plane.

#include "core/kernel/bins.h"

namespace sounder::kernel {

/// This bit marks the dummy cell numbers that pad a block's last bundle to full length.
constexpr U32 kPadding = U32{1} << 31;

/// The ranges of x and y over those cells of a bundle that have both.
struct alignas(16) PlaneBounds {
  float left = INFINITY;
  float right = -INFINITY;
  float bottom = INFINITY;
  float top = -INFINITY;

  SOUNDER_SHARED void merge(const PlaneBounds& other) {
    left = other.left < left ? other.left : left;
    right = other.right > right ? other.right : right;
    bottom = other.bottom < bottom ? other.bottom : bottom;
    top = other.top > top ? other.top : top;
  }
  SOUNDER_SHARED void add(float x, float y) {
    if (present(x) && present(y)) merge({x, x, y, y});
  }
};

/// Tiles that are cut at quantiles. They only order the cells, so no result depends on them.
struct Tiling {
  /// Ascending; one fewer than there are columns or rows.
  const float* column_edges;
  const float* row_edges;
  U32 columns;
  U32 rows;

  /// The last tile is for missing values.
  SOUNDER_SHARED U32 count() const { return columns * rows + 1; }
  /// Rows run to and fro, so that a bundle that goes on in the next row stays compact.
  SOUNDER_SHARED U32 tile(float x, float y, U32 column, U32 row) const {
    const U32 own = row * columns + (row % 2 == 0 ? column : columns - 1 - column);
    return present(x) && present(y) ? own : count() - 1;
  }
};

enum class Side : U8 { outside, inside, boundary };

/// Whether the cells of a bundle may have changed sides.
SOUNDER_SHARED bool may_differ(Side before, Side after) {
  return before != after || after == Side::boundary;
}

/// A brush's outline. For points further from the outline than the margins, the brush's condition
/// equals the even-odd rule.
struct Ring {
  const float* vertices;  ///< x and y in turn
  int vertex_count;
  float margin_x;
  float margin_y;
  PlaneBounds box;
  /// If x is a longitude, the start of the 360° range that the ring's longitudes lie in; else
  /// missing.
  float west;

  /// Widens a bundle's bounds by the margins, and shifts them by multiples of 360° into the ring's
  /// range of longitudes. Returns `inside` if they must still be tested against the edges.
  SOUNDER_SHARED Side screen(PlaneBounds& own) const {
    own = {own.left - margin_x, own.right + margin_x, own.bottom - margin_y, own.top + margin_y};
    if (own.top < box.bottom || own.bottom > box.top) return Side::outside;
    if (present(west)) {
      const float blur = (fabs(own.left) + fabs(own.right) + fabs(west)) * 0x1p-21F;
      const float turn = floor((own.left - blur - west) / 360);
      if (turn != floor((own.right + blur - west) / 360) || !(blur < 1)) return Side::boundary;
      own.left = own.left - blur - turn * 360;
      own.right = own.right + blur - turn * 360;
    }
    return own.right < box.left || own.left > box.right ? Side::outside : Side::inside;
  }

  /// Whether the edge that ends at vertex `e` reaches the height of `own`.
  SOUNDER_SHARED bool reaches(int e, const PlaneBounds& own) const {
    const float y0 = vertices[2 * e + 1];
    const float y1 = vertices[2 * before(e) + 1];
    return (y0 >= own.bottom || y1 >= own.bottom) && (y0 <= own.top || y1 <= own.top);
  }

  /// Updates `side` for the edge that ends at vertex `e`. `own` has been through `screen`, and
  /// `side` starts as `outside` before the first edge.
  SOUNDER_SHARED Side past(int e, const PlaneBounds& own, Side side) const {
    if (side == Side::boundary || !reaches(e, own)) return side;
    const float x0 = vertices[2 * e];
    const float y0 = vertices[2 * e + 1];
    const float x1 = vertices[2 * before(e)];
    const float y1 = vertices[2 * before(e) + 1];
    const auto x_at = [&](float y) {
      const float share = (y - y0) / (y1 - y0);
      return x0 + (x1 - x0) * (share < 0 ? 0 : share > 1 ? 1 : share);
    };
    const float a = y0 == y1 ? x0 : x_at(own.bottom);
    const float b = y0 == y1 ? x1 : x_at(own.top);
    if (a < own.left && b < own.left) return side;
    if (!(a > own.right && b > own.right)) return Side::boundary;
    if ((y0 > own.bottom) == (y1 > own.bottom)) return side;
    return side == Side::inside ? Side::outside : Side::inside;
  }

 private:
  SOUNDER_SHARED int before(int e) const { return e == 0 ? vertex_count - 1 : e - 1; }
};

/// Some bundles of an index. Their cells are gathered side by side, in this order.
struct Picks {
  /// The numbers of the picked bundles; null means bundles 0 to `count` - 1.
  const U32* bundles;
  U32 count;
  /// `numbers` has the cell numbers of all the index's bundles, and `length`, a multiple of 128, is
  /// the number of cells in each.
  const U32* numbers;
  U32 length;

  /// Where a bundle starts among the cells of all.
  SOUNDER_SHARED U64 start_of(U32 pick) const {
    return U64{bundles != nullptr ? bundles[pick] : pick} * length;
  }
  SOUNDER_SHARED const U32* numbers_of(U32 pick) const { return numbers + start_of(pick); }
  SOUNDER_SHARED U32 cells() const { return count * length; }
};

/// Whether a gathered cell was selected before a move, and whether it is after it.
enum class Mark : U8 { never, lost, gained, kept };

SOUNDER_SHARED Mark mark_of(bool before, bool after) {
  return static_cast<Mark>((before ? 1 : 0) + (after ? 2 : 0));
}
SOUNDER_SHARED bool is_selected(Mark mark) { return mark >= Mark::gained; }
SOUNDER_SHARED int sign_of(Mark mark) {
  return static_cast<int>(mark) / 2 - static_cast<int>(mark) % 2;
}

/// The values of the gathered cells: doubles if `wide`, else floats. `data` may be null.
struct Gathered {
  const void* data;
  bool wide;
};

/// One axis of a histogram of gathered cells. `narrow` is its scale for floats, and `wide` for
/// doubles.
struct GatheredAxis {
  Gathered values;
  BinScale<float> narrow;
  BinScale<double> wide;

  SOUNDER_SHARED int index(U32 cell) const {
    if (values.data == nullptr) return 0;
    return values.wide ? wide.index(static_cast<const double*>(values.data)[cell])
                       : narrow.index(static_cast<const float*>(values.data)[cell]);
  }
};

/// A histogram in integers, so that taking a cell out undoes putting it in exactly. A weight is cut
/// into digits, each so small that its sum over all cells fits 63 bits.
struct ExactBins {
  static constexpr int kMostDigits = 4;

  /// The digits of each bin in turn, and then the number of cells.
  long long* sums;
  int columns;
  int bins;
  int digits;
  /// Powers of two. A weight times `scale`, rounded, is its first digit, and the remainder times
  /// `base` gives the next.
  double scale;
  double base;

  SOUNDER_SHARED long long size() const { return static_cast<long long>(bins) * digits + 1; }

  /// Takes the next digit from `rest`, which starts as the weight times `scale`.
  SOUNDER_SHARED long long next_digit(double& rest) const {
    const double digit = rint(rest);
    rest = (rest - digit) * base;
    return static_cast<long long>(digit);
  }

  SOUNDER_SHARED double weight_in(long long bin) const {
    double total = 0;
    for (int d = digits - 1; d >= 0; --d)
      total = total * (1 / base) + static_cast<double>(sums[bin * digits + d]);
    return total * (1 / scale);
  }
};

}  // namespace sounder::kernel
