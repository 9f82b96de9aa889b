#pragma once

#include <cstdint>

#include "core/kernel/shared.h"

namespace sounder::change {

/// Cells' histories, as values[frame][cell], and where their trends go.
struct TrendTile {
  int frames;
  std::int64_t cells;
  /// The time of each frame. No two are equal.
  const double* years;
  /// By cell.
  double* slopes;
  double* p;
};

/// Missing if either value is.
template <class T>
SOUNDER_SHARED T pair_slope(T a, T b, double year_a, double year_b) {
  return (b - a) / static_cast<T>(year_b - year_a) + T(0);  // the sum turns -0 into 0
}

/// 18 times what one more sample adds to the variance of Mann and Kendall's S, given `others`
/// samples before it. For ties, the caller subtracts the same term for the number of equal samples.
SOUNDER_SHARED std::int64_t variance_term(std::int64_t others) { return 6 * others * (others + 2); }

/// Two-sided, with the correction for continuity. `variance` is a sum of such terms.
SOUNDER_SHARED double kendall_p(std::int64_t s, std::int64_t variance) {
  if (s == 0) return 1;
  return erfc((fabs(static_cast<double>(s)) - 1) / sqrt(static_cast<double>(variance) / 9));
}

/// The weighted mean of those of a cell's values that aren't missing; without weights, their
/// maximum.
template <class T>
SOUNDER_SHARED T fold_frames(const T* values, int frames, std::int64_t stride,
                             const double* weights) {
  double sum = 0;
  double total = 0;
  T highest = kernel::missing<T>();
  for (int frame = 0; frame < frames; ++frame) {
    const T value = values[frame * stride];
    if (!kernel::present(value)) continue;
    if (weights != nullptr) {
      sum += weights[frame] * value;
      total += weights[frame];
    } else if (!(value <= highest)) {
      highest = value;
    }
  }
  return weights == nullptr ? highest : kernel::finite_or_missing(static_cast<T>(sum / total));
}

}  // namespace sounder::change
