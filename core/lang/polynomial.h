#pragma once

// Polynomials for formulas that are written once, for numbers and for expressions.

#include <type_traits>

#include "core/lang/arithmetic.h"

namespace sounder {

template <class T>
T number_as(double value) {
  if constexpr (std::is_same_v<T, Expr>) {
    return constant(value);
  } else {
    return value;
  }
}

inline double square_root(double value) { return std::sqrt(value); }
inline Expr square_root(const Expr& value) { return unary(Op::sqrt, value); }

/// The sum of coefficient(n) × xⁿ for n below `count`, by Horner's rule.
template <class T, class Coefficient>
T power_series(const T& x, std::size_t count, Coefficient coefficient) {
  T sum = coefficient(--count);
  while (count > 0) sum = sum * x + coefficient(--count);
  return sum;
}

/// The coefficients go from the constant term up.
template <class T>
T polynomial(const T& x, const std::vector<double>& coefficients) {
  return power_series(x, coefficients.size(),
                      [&](std::size_t n) { return number_as<T>(coefficients[n]); });
}

}  // namespace sounder
