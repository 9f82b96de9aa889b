#pragma once

#include "core/kernel/strip.h"

namespace sounder::kernel {

/// Calls `visit(i, ratio)` in order with each value's ratio to the continuum, the upper convex
/// hull of the spectrum; the ratio is missing where that isn't positive. Wavelengths rise strictly.
template <class Values, class Visit>
SOUNDER_SHARED void remove_continuum(const double* wavelengths, const Values& value, int count,
                                     Visit& visit) {
  for (int from = 0; from < count;) {
    const double start = value(from);
    int to = from + 1;
    double rise = -1;
    double run = 0;
    for (int i = from + 1; i < count; ++i) {
      const double own_rise = value(i) - start;
      const double own_run = wavelengths[i] - wavelengths[from];
      if (own_rise * run < rise * own_run) continue;
      to = i;
      rise = own_rise;
      run = own_run;
    }
    visit(from, start > 0 ? 1 : missing<double>());
    for (int i = from + 1; i < to; ++i) {
      const double hull = start + rise * (wavelengths[i] - wavelengths[from]) / run;
      visit(i, hull > 0 ? value(i) / hull : missing<double>());
    }
    from = to;
  }
}

/// Writes two planes: the wavelength of the deepest absorption, and its depth below the continuum.
/// Both come from a parabola through the deepest band and its neighbours.
struct Absorption {
  /// With its bands in the order of `wavelengths`.
  Strip strip;
  const double* wavelengths;
  Planes out;

  struct Values {
    const Strip& strip;
    int pixel;

    SOUNDER_SHARED double operator()(int b) const { return strip.band(b)[pixel]; }
  };

  struct Deepest {
    int band = -1;
    double ratio = 1 - 1e-6;  // shallower dips are the rounding of floats
    double before = 1;
    double after = 1;
    double last = 1;

    SOUNDER_SHARED void operator()(int b, double own) {
      if (b == band + 1) after = own;
      if (own < ratio) {
        band = b;
        ratio = own;
        before = last;
      }
      last = own;
    }
  };

  SOUNDER_SHARED void operator()(int pixel) const {
    out.at(0, pixel) = missing<float>();
    out.at(1, pixel) = strip.usable[pixel];
    if (!present(strip.usable[pixel])) return;
    Deepest deepest;
    remove_continuum(wavelengths, Values{strip, pixel}, strip.band_count, deepest);
    if (deepest.band < 0) return;
    const double middle = wavelengths[deepest.band];
    const double left = middle - wavelengths[deepest.band - 1];
    const double right = wavelengths[deepest.band + 1] - middle;
    const double falling = (deepest.ratio - deepest.before) / left;
    const double rising = (deepest.after - deepest.ratio) / right;
    const double curvature = (rising - falling) / (left + right);
    const double slope = falling + curvature * left;
    // Beside a gap in the bands, a parabola would invent a trough within it.
    const bool fits = curvature > 0 && left < 2.5 * right && right < 2.5 * left;
    const double offset = fits ? -slope / (2 * curvature) : 0;
    out.at(0, pixel) = static_cast<float>(middle + offset);
    out.at(1, pixel) = static_cast<float>(1 - deepest.ratio - (fits ? slope * offset / 2 : 0));
  }
};

}  // namespace sounder::kernel
