#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// Tiles along each side of a polygon's bounding box.
constexpr int kLassoTiles = 128;

enum class Tile : U8 { outside, inside, boundary };

/// The tiles along one side. A value within rounding of a tile's edge may go to either side of it.
template <class T>
struct TileScale {
  T low;
  T high;
  T per_unit;

  static SOUNDER_SHARED TileScale over(T from, T to) {
    const T own = finite_or_missing(T(kLassoTiles) / (to - from));
    return {from, to, present(own) ? own : T(0)};
  }

  /// The tile of `value`, or -1 if it is missing or out of range.
  SOUNDER_SHARED int index(T value) const {
    const T position = (value - low) * per_unit;
    const T last = kLassoTiles - 1;
    const T tile = position < last ? position : last;
    return static_cast<int>(value >= low && value <= high ? tile : T(-1));
  }
};

/// An even-odd test on a cell's own values. A table of tiles settles most cells; those on the
/// boundary are tested against the few edges that reach their row of tiles.
template <class T>
struct Lasso {
  TileScale<T> columns;
  TileScale<T> rows;
  const T* vertices;  ///< x and y in turn
  int vertex_count;
  int words;    ///< Of `edges`, for each row
  Tile* tiles;  ///< Row by row
  U32* edges;   ///< For each row, bit e says that the edge ending at vertex e reaches it

  SOUNDER_SHARED bool contains(T x, T y) const {
    const int column = columns.index(x);
    const int row = rows.index(y);
    if ((column | row) < 0) return false;
    const Tile tile = tiles[row * kLassoTiles + column];
    return tile == Tile::boundary ? crosses_oddly(x, y, row) : tile == Tile::inside;
  }

  /// Whether the ray from (x, y) towards larger x crosses an odd number of edges.
  template <class Real>
  SOUNDER_SHARED bool crosses_oddly(Real x, Real y, int row) const {
    bool odd = false;
    for (int word = 0; word < words; ++word) {
      for (U32 bits = edges[row * words + word]; bits != 0; bits &= bits - 1) {
        const Edge<Real> e = edge<Real>(word * 32 + lowest_bit(bits));
        if ((e.y0 > y) != (e.y1 > y) && x < e.x_at(y)) odd = !odd;
      }
    }
    return odd;
  }

  /// Fills one row of `tiles` and `edges`. Rows are independent.
  SOUNDER_SHARED void classify_row(int row) const {
    Tile* own = tiles + row * kLassoTiles;
    const bool degenerate = columns.per_unit == 0 || rows.per_unit == 0;
    for (int c = 0; c < kLassoTiles; ++c) own[c] = degenerate ? Tile::boundary : Tile::outside;
    for (int word = 0; word < words; ++word) {
      U32 bits = 0;
      for (int bit = 0; bit < 32 && word * 32 + bit < vertex_count; ++bit) {
        const Edge<T> e = edge<T>(word * 32 + bit);
        if (rows.index(fmin(e.y0, e.y1)) > row || rows.index(fmax(e.y0, e.y1)) < row) continue;
        bits |= U32{1} << bit;
        if (!degenerate) mark_boundary(edge<double>(word * 32 + bit), row);
      }
      edges[row * words + word] = bits;
    }
    // No edge crosses a run of tiles between boundary tiles, so testing one point classifies the
    // whole run.
    bool known = false;
    Tile side = Tile::outside;
    for (int c = 0; c < kLassoTiles; ++c) {
      if (own[c] == Tile::boundary) {
        known = false;
        continue;
      }
      if (!known) {
        const bool odd = crosses_oddly(at(columns, c + 0.5), at(rows, row + 0.5), row);
        side = odd ? Tile::inside : Tile::outside;
        known = true;
      }
      own[c] = side;
    }
  }

  /// How far a crossing computed in T can lie from the true one, for x up to this magnitude.
  static SOUNDER_SHARED double rounding(double magnitude) {
    return magnitude * (sizeof(T) == 4 ? 0x1p-19 : 0x1p-48);
  }

 private:
  template <class Real>
  struct Edge {
    Real x0, y0, x1, y1;

    SOUNDER_SHARED Real x_at(Real y) const { return (x1 - x0) * (y - y0) / (y1 - y0) + x0; }
  };

  template <class Real>
  SOUNDER_SHARED Edge<Real> edge(int e) const {
    const int before = e == 0 ? vertex_count - 1 : e - 1;
    return {vertices[2 * e], vertices[2 * e + 1], vertices[2 * before], vertices[2 * before + 1]};
  }

  static SOUNDER_SHARED double at(const TileScale<T>& scale, double tile) {
    return scale.low + tile / scale.per_unit;
  }

  SOUNDER_SHARED void mark_boundary(const Edge<double>& e, int row) const {
    constexpr double kSlack = 0.01;  // tiles; far more than a tile index can round by
    const double blur = rounding(fmax(fabs(e.y0), fabs(e.y1)));
    const double bottom = fmax(at(rows, row - kSlack) - blur, fmin(e.y0, e.y1));
    const double top = fmin(at(rows, row + 1 + kSlack) + blur, fmax(e.y0, e.y1));
    const double a = e.y0 == e.y1 ? e.x0 : e.x_at(bottom);
    const double b = e.y0 == e.y1 ? e.x1 : e.x_at(top);
    const double margin = rounding(fmax(fabs(e.x0), fabs(e.x1)));
    const double first = (fmin(a, b) - margin - columns.low) * columns.per_unit - kSlack;
    const double last = (fmax(a, b) + margin - columns.low) * columns.per_unit + kSlack;
    const int end = static_cast<int>(fmax(0.0, fmin(last, kLassoTiles - 1.0)));
    for (int c = static_cast<int>(fmin(fmax(first, 0.0), kLassoTiles - 1.0)); c <= end; ++c) {
      tiles[row * kLassoTiles + c] = Tile::boundary;
    }
  }

  static SOUNDER_SHARED int lowest_bit(U32 bits) {
#ifdef __CUDA_ARCH__
    return __ffs(bits) - 1;
#else
    return __builtin_ctz(bits);
#endif
  }
};

/// A lasso over vertices in host memory. The caller sets its three pointers.
template <class T>
SOUNDER_SHARED Lasso<T> outline_lasso(const T* vertices, int count) {
  T left = vertices[0];
  T right = left;
  T bottom = vertices[1];
  T top = bottom;
  for (int v = 1; v < count; ++v) {
    left = fmin(left, vertices[2 * v]);
    right = fmax(right, vertices[2 * v]);
    bottom = fmin(bottom, vertices[2 * v + 1]);
    top = fmax(top, vertices[2 * v + 1]);
  }
  const auto margin = static_cast<T>(Lasso<T>::rounding(fmax(fabs(left), fabs(right))));
  return {TileScale<T>::over(left - margin, right + margin),
          TileScale<T>::over(bottom, top),
          nullptr,
          count,
          (count + 31) / 32,
          nullptr,
          nullptr};
}

}  // namespace sounder::kernel
