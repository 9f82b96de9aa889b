#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// Equal half-open bins, of which the last includes its upper edge.
template <class T>
struct BinScale {
  T low;
  T high;
  T per_unit;
  int count;

  /// The bin of `value`, or -1 if it is missing or out of range.
  SOUNDER_SHARED int index(T value) const {
    const bool within = value >= low && value <= high;
    const T position = (value - low) * per_unit;
    const T end = static_cast<T>(count);
    const int bin = static_cast<int>(within && position < end ? position : end);
    return within ? (bin < count ? bin : count - 1) : -1;
  }
};

template <class T>
SOUNDER_SHARED BinScale<T> make_bin_scale(T low, T high, int count) {
  const T per_unit = finite_or_missing(static_cast<T>(count) / (high - low));
  return {low, high, present(per_unit) ? per_unit : T(0), count};
}

}  // namespace sounder::kernel
