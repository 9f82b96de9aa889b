#include "core/lang/seawater.h"

#include <cmath>

namespace sounder {
namespace {

/// The formula, for numbers and for expressions. `number` makes a constant of the same kind.
template <class T, class Number>
T density_anomaly(const T& s, const T& root_of_s, const T& t, Number number) {
  const auto polynomial = [&](std::initializer_list<double> from_constant_term_up) {
    auto c = std::rbegin(from_constant_term_up);
    T sum = number(*c);
    while (++c != std::rend(from_constant_term_up)) sum = sum * t + number(*c);
    return sum;
  };
  // The 1000 comes off the constant term first, which keeps a float's digits for the rest.
  const T pure_water = polynomial(
      {999.842594 - 1000, 6.793952e-2, -9.095290e-3, 1.001685e-4, -1.120083e-6, 6.536332e-9});
  const T linear = polynomial({8.24493e-1, -4.0899e-3, 7.6438e-5, -8.2467e-7, 5.3875e-9});
  const T root = polynomial({-5.72466e-3, 1.0227e-4, -1.6546e-6});
  return pure_water + s * (linear + root * root_of_s + number(4.8314e-4) * s);
}

}  // namespace

Expr sigma0(const Expr& salinity, const Expr& temperature) {
  return density_anomaly(salinity, operation(Op::sqrt, {salinity}), temperature, constant);
}

double sigma0(double salinity, double temperature) {
  return density_anomaly(salinity, std::sqrt(salinity), temperature, [](double c) { return c; });
}

}  // namespace sounder
