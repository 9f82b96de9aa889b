#pragma once

// Slow, plain versions of the definitions, which share no code with the back ends.

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/lang/expr.h"

namespace sounder::test {

template <class T>
bool reference_inside(const std::vector<Point>& polygon, T x, T y) {
  bool odd = false;
  for (std::size_t i = 0, j = polygon.size() - 1; i < polygon.size(); j = i++) {
    const T xi = polygon[i].x;
    const T yi = polygon[i].y;
    const T xj = polygon[j].x;
    const T yj = polygon[j].y;
    if ((yi > y) != (yj > y) && x < (xj - xi) * (y - yi) / (yj - yi) + xi) odd = !odd;
  }
  return odd;
}

/// -1 for a value that is dropped.
template <class T>
int reference_bin(T value, double low, double high, int bins) {
  const T lo = low;
  const T hi = high;
  if (std::isnan(value) || value < lo || value > hi) return -1;
  const auto edge = [&](int k) { return static_cast<T>(low + k * ((high - low) / bins)); };
  int bin = std::clamp(static_cast<int>((value - low) / (high - low) * bins), 0, bins - 1);
  while (bin > 0 && value < edge(bin)) --bin;
  while (bin < bins - 1 && value >= edge(bin + 1)) ++bin;
  return bin;
}

struct ReferenceStatistics {
  std::uint64_t count = 0;
  double weight = 0;
  double min = INFINITY;
  double max = -INFINITY;
  double mean = 0;
  double deviation = 0;
};

/// In several passes and extended precision. No `weights` means weights of 1.
template <class T>
ReferenceStatistics reference_statistics(const std::vector<T>& values,
                                         const std::vector<double>& weights = {}) {
  const auto each = [&](auto visit) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const long double w = weights.empty() ? 1 : weights[i];
      if (!std::isnan(values[i]) && !std::isnan(w)) visit(values[i], w);
    }
  };
  ReferenceStatistics result;
  long double total = 0;
  long double sum = 0;
  long double squares = 0;
  each([&](double value, long double w) {
    ++result.count;
    result.min = std::min(result.min, value);
    result.max = std::max(result.max, value);
    total += w;
  });
  const long double least = result.min;
  each([&](double value, long double w) { sum += w * (value - least); });
  each([&](double value, long double w) {
    squares += w * std::pow(value - least - sum / total, 2);
  });
  result.weight = static_cast<double>(total);
  result.mean = static_cast<double>(least + sum / total);
  result.deviation = static_cast<double>(std::sqrt(squares / total));
  return result;
}

}  // namespace sounder::test
