#include "views/histogram/isopycnals.h"

#include <algorithm>
#include <cmath>

#include "core/lang/seawater.h"
#include "views/figure/ticks.h"

namespace sounder {
namespace {

/// A little beyond the ranges over which EOS-80 was fitted.
constexpr Window kValid{{0, 45}, {-4, 42}};
constexpr int kSteps = 80;

/// Density rises with salinity at any temperature, so bisection finds it.
double salinity_at(double density, double temperature) {
  Interval bracket = kValid.x;
  for (int i = 0; i < 40; ++i) {
    const double middle = (bracket.low + bracket.high) / 2;
    (sigma0(middle, temperature) < density ? bracket.low : bracket.high) = middle;
  }
  return bracket.low;
}

}  // namespace

std::vector<Curve> isopycnals(const Window& window) {
  const Interval salt{std::max(window.x.low, kValid.x.low), std::min(window.x.high, kValid.x.high)};
  const Interval heat{std::max(window.y.low, kValid.y.low), std::min(window.y.high, kValid.y.high)};
  if (salt.span() <= 0 || heat.span() <= 0) return {};
  const Interval densities{sigma0(salt.low, heat.high), sigma0(salt.high, heat.low)};
  std::vector<Curve> curves;
  for (const Tick& level : number_ticks(densities, 20)) {
    // From the warm end, where lines are farthest apart and their labels have room.
    Polyline line;
    for (int step = kSteps; step >= 0; --step) {
      const double temperature = std::lerp(heat.low, heat.high, static_cast<double>(step) / kSteps);
      const double salinity = salinity_at(level.value, temperature);
      if (salinity > kValid.x.low && salinity < kValid.x.high - 1e-6)
        line.push_back({salinity, temperature});
    }
    if (line.size() > 1) curves.push_back({Curve::Pen::guide, {line}, level.text});
  }
  return curves;
}

}  // namespace sounder
