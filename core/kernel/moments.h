#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// Range and moments of some cells: a partial result that merges with others. All zeros is the
/// empty one. Sums run over distances from one of the values, so 35 ± 0.01 keeps its digits.
struct Moments {
  U64 count;
  double weight;
  double origin;
  double first;   ///< Σ w (v − origin)
  double second;  ///< Σ w (v − origin)²
  double low;
  double high;

  SOUNDER_SHARED void merge(const Moments& other) {
    if (other.count == 0) return;
    if (count == 0) {
      *this = other;
      return;
    }
    const double apart = other.origin - origin;
    count += other.count;
    weight += other.weight;
    second += other.second + apart * (2 * other.first + apart * other.weight);
    first += other.first + apart * other.weight;
    low = fmin(low, other.low);
    high = fmax(high, other.high);
  }

  SOUNDER_SHARED void add(double value, double w = 1) { merge({1, w, value, 0, 0, value, value}); }

  // These return a missing value where the statistic is undefined, as for no cells.
  SOUNDER_SHARED double min() const { return count > 0 ? low : missing<double>(); }
  SOUNDER_SHARED double max() const { return count > 0 ? high : missing<double>(); }
  SOUNDER_SHARED double sum() const { return finite_or_missing(origin * weight + first); }
  SOUNDER_SHARED double mean() const { return finite_or_missing(origin + first / weight); }
  SOUNDER_SHARED double deviation() const {
    const double shift = first / weight;
    const double variance = second / weight - shift * shift;
    return variance < 0 ? 0 : finite_or_missing(sqrt(variance));
  }
};

}  // namespace sounder::kernel
