#include "core/lang/seawater.h"

namespace sounder {
namespace {

/// Coefficients from the constant term up.
Expr polynomial(const Expr& x, const std::vector<double>& coefficients) {
  Expr sum = constant(coefficients.back());
  for (auto c = coefficients.rbegin() + 1; c != coefficients.rend(); ++c) {
    sum = sum * x + constant(*c);
  }
  return sum;
}

}  // namespace

Expr sigma0(const Expr& salinity, const Expr& temperature) {
  const Expr& s = salinity;
  const Expr& t = temperature;
  // The 1000 comes off the constant term first, which keeps a float's digits for the rest.
  const Expr pure_water = polynomial(
      t, {999.842594 - 1000, 6.793952e-2, -9.095290e-3, 1.001685e-4, -1.120083e-6, 6.536332e-9});
  const Expr linear = polynomial(t, {8.24493e-1, -4.0899e-3, 7.6438e-5, -8.2467e-7, 5.3875e-9});
  const Expr root = polynomial(t, {-5.72466e-3, 1.0227e-4, -1.6546e-6});
  return pure_water + s * (linear + root * operation(Op::sqrt, {s}) + constant(4.8314e-4) * s);
}

}  // namespace sounder
