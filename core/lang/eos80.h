#pragma once

// The equation of state of 1980 (Fofonoff and Millard, 1983), of practical salinity s, temperature
// t in °C and sea pressure in dbar.

#include "core/lang/polynomial.h"

namespace sounder::eos80 {

/// Density less 1000 at the surface, in kg/m³.
template <class T>
T surface_sigma(const T& s, const T& t) {
  // The 1000 comes off the constant term first, which keeps a float's digits for the rest.
  const T pure_water = polynomial(
      t, {999.842594 - 1000, 6.793952e-2, -9.095290e-3, 1.001685e-4, -1.120083e-6, 6.536332e-9});
  const T linear = polynomial(t, {8.24493e-1, -4.0899e-3, 7.6438e-5, -8.2467e-7, 5.3875e-9});
  const T root = polynomial(t, {-5.72466e-3, 1.0227e-4, -1.6546e-6});
  return pure_water + s * (linear + root * square_root(s) + s * 4.8314e-4);
}

/// Density less 1000 of water whose temperature at that pressure is t.
inline Expr sigma(const Expr& s, const Expr& t, const Expr& dbar) {
  const Expr bar = dbar / 10;
  const Expr root = square_root(s);
  const Expr at_surface =
      polynomial(t, {19652.21, 148.4206, -2.327105, 1.360477e-2, -5.155288e-5}) +
      s * (polynomial(t, {54.6746, -0.603459, 1.09987e-2, -6.1670e-5}) +
           root * polynomial(t, {7.944e-2, 1.6483e-2, -5.3009e-4}));
  const Expr a = polynomial(t, {3.239908, 1.43713e-3, 1.16092e-4, -5.77905e-7}) +
                 s * (polynomial(t, {2.2838e-3, -1.0981e-5, -1.6078e-6}) + root * 1.91075e-4);
  const Expr b = polynomial(t, {8.50935e-5, -6.12293e-6, 5.2787e-8}) +
                 s * polynomial(t, {-9.9348e-7, 2.0816e-8, 9.1697e-10});
  const Expr bulk_modulus = at_surface + bar * (a + bar * b);
  return (surface_sigma(s, t) * bulk_modulus + bar * 1000) / (bulk_modulus - bar);
}

/// How much water at that pressure cools on its way to the surface (Bryden, 1973).
inline Expr cooling(const Expr& s, const Expr& t, const Expr& dbar) {
  const Expr bar = dbar / 10;
  const Expr salt = s - 35;
  const Expr first = polynomial(t, {3.6504e-4, 8.3198e-5, -5.4065e-7, 4.0274e-9}) +
                     salt * polynomial(t, {1.7439e-5, -2.9778e-7});
  const Expr second = polynomial(t, {8.9309e-7, -3.1628e-8, 2.1987e-10}) - salt * 4.1057e-9;
  return bar * (first + bar * (second + bar * polynomial(t, {-1.6056e-10, 5.0484e-12})));
}

/// The temperature at that pressure of water whose potential temperature is `theta`.
inline Expr in_situ(const Expr& s, const Expr& theta, const Expr& dbar) {
  // Each round leaves a thirtieth of the error.
  Expr t = theta;
  for (int round = 0; round < 3; ++round) t = theta + cooling(s, t, dbar);
  return t;
}

}  // namespace sounder::eos80
