#pragma once

#include "core/compute/buffer.h"
#include "core/kernel/moments.h"
#include "core/lang/expr.h"

namespace sounder {

using kernel::Moments;

/// The cells that a computation runs over.
struct Cells {
  Grid grid;
  Box box;
  /// Only cells where it holds take part. Null: all.
  Expr filter;

  Digest key() const;
};

/// The parts of `filter`, joined by "and", that still apply to `expressions`. A part along an axis
/// that they have reduced is dropped, since the reduction has applied it already. May be null.
Expr filter_left_for(const std::vector<Expr>& expressions, const Expr& filter);

/// The cells within `scope` on which `expressions` and `filter` meet; or the nearest ones, where
/// `scope` lies beyond their extent. Throws UsageError.
Cells cells_of(std::vector<Expr> expressions, const Scope& scope, const Expr& filter = nullptr);

struct Interval {
  double low = 0;
  double high = 1;

  double span() const { return high - low; }
  bool operator==(const Interval&) const = default;
};

/// The range of the values. It is widened if they are all equal, and is 0 to 1 if there are none.
Interval range_of(const Moments& moments);

struct BinAxis {
  Interval range;
  int count = 1;
};

constexpr Index kMostBins = Index{1} << 28;

/// One computation, described. Its expressions are resolved.
struct Request {
  enum class Kind : std::uint8_t { count, moments, bins, values };

  Kind kind = Kind::count;
  Cells cells;
  Expr x;
  Expr y;
  Expr weight;
  BinAxis x_bins;
  BinAxis y_bins;

  Digest key() const;

  static Request count(Cells cells);
  /// Cells whose value or weight is missing are left out.
  static Request moments(Cells cells, Expr value, Expr weight = nullptr);
  /// A histogram, x fastest, of counts or of summed weights. `y` may be null.
  /// Throws UsageError beyond kMostBins.
  static Request bins(Cells cells, Expr x, BinAxis x_bins, Expr y = nullptr, BinAxis y_bins = {},
                      Expr weight = nullptr);
  /// Every cell of the box in stored order, missing where the filter doesn't hold.
  static Request values(Cells cells, Expr value);
};

struct Result {
  /// Its `count` tells how many cells took part, for every kind of request.
  Moments moments{};
  /// Bins or values.
  BufferPtr buffer;
};

}  // namespace sounder
