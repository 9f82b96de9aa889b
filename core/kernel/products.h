#pragma once

#include "core/kernel/addressing.h"

namespace sounder::kernel {

/// One variable's values for the cells of a block.
struct BlockValues {
  /// Its `data` is null if there is no such column.
  Addressing input;
  /// Whether the values are doubles, and not floats.
  bool wide;

  SOUNDER_SHARED double at(U32 cell) const {
    const U32 offset = input.dense ? cell : input.offset(cell);
    return wide ? static_cast<const double*>(input.data)[offset]
                : static_cast<const float*>(input.data)[offset];
  }

  /// The value as a cell's weight, or 1 if there is no column of weights. Only cells whose weight
  /// is above 0 take part.
  SOUNDER_SHARED double weight(U32 cell) const { return input.data == nullptr ? 1 : at(cell); }
};

/// The sums for variables i and j over the cells where both are present. Each is a square matrix
/// with a row for each i; the symmetric ones are filled only for i ≤ j. x is a variable less its
/// origin, which is the first of its values that takes part.
enum class Product : U8 {
  cross,   ///< Σ w xi xj
  first,   ///< Σ w xi
  second,  ///< Σ w xi²
  weight,  ///< Σ w
  count,   ///< Σ 1; left out where it equals the weight
  origin,  ///< Not a matrix, but one row
};

/// Where a sum lies among all those of `n` variables.
SOUNDER_SHARED long long product_at(Product product, int n, int i, int j) {
  return (static_cast<long long>(product) * n + i) * n + j;
}

SOUNDER_SHARED long long product_count(int n) { return product_at(Product::origin, n, 1, 0); }

/// How many of `size` ascending values lie below each of `kCount` values. They are sought side by
/// side, so that their cache misses overlap.
template <int kCount, class T>
SOUNDER_SHARED void find_places(const T* sorted, U32 size, const T* values, U32* places) {
  U32 low[kCount] = {};
  for (; size > 1; size -= size / 2) {
    for (int i = 0; i < kCount; ++i) low[i] += size / 2 * (sorted[low[i] + size / 2] < values[i]);
  }
  for (int i = 0; i < kCount; ++i) places[i] = low[i] + (sorted[low[i]] < values[i] ? 1 : 0);
}

/// The weighted mid-rank of the equal values at `place`, scaled to lie between -0.5 and 0.5.
/// `below` has the weight below each of `size` places, and then the total.
SOUNDER_SHARED float mid_rank(const double* below, U32 size, U32 place) {
  return static_cast<float>((below[place] + below[place + 1]) / (2 * below[size]) - 0.5);
}

}  // namespace sounder::kernel
