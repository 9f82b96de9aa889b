#include "views/histogram/isopycnals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/lang/seawater.h"
#include "views/figure/ticks.h"

namespace sounder {
namespace {

/// Salinity and °C, a little beyond the ranges over which the formulas were fitted.
constexpr Window kValid{{0, 45}, {-4, 42}};
constexpr int kSteps = 80;

/// The salinity at which water of that temperature has that density, or NaN beyond the valid range.
/// Density rises almost linearly with salinity, so a few iterations are enough.
double salinity_at(const Seawater& water, double density, double celsius) {
  const double fresh = water.surface_sigma(kValid.x.low, celsius);
  const double slope = (water.surface_sigma(kValid.x.high, celsius) - fresh) / kValid.x.span();
  double salinity = kValid.x.low + (density - fresh) / slope;
  if (salinity <= kValid.x.low || salinity >= kValid.x.high) return NAN;
  for (int round = 0; round < 4; ++round)
    salinity += (density - water.surface_sigma(salinity, celsius)) / slope;
  return salinity;
}

/// The lines of equal density in a window of salinity (x) and temperature (y), in the fields'
/// units.
std::vector<Curve> isopycnals(const Seawater& water, const Window& window) {
  const auto valid = [](double a, double b, Interval range) {
    return Interval{std::max(std::min(a, b), range.low), std::min(std::max(a, b), range.high)};
  };
  const Interval ends{water.celsius(window.y.low), water.celsius(window.y.high)};
  const Interval salt =
      valid(water.salinity(window.x.low), water.salinity(window.x.high), kValid.x);
  const Interval heat = valid(ends.low, ends.high, kValid.y);
  if (salt.span() <= 0 || heat.span() <= 0) return {};
  const Interval densities{water.surface_sigma(salt.low, heat.high),
                           water.surface_sigma(salt.high, heat.low)};

  std::vector<Curve> curves;
  for (const Tick& level : number_ticks(densities, 20)) {
    // Each line starts at the warm end, where lines are farthest apart and their labels have room.
    Polyline line;
    for (int step = kSteps; step >= 0; --step) {
      const double celsius = std::lerp(heat.low, heat.high, static_cast<double>(step) / kSteps);
      const double salinity = salinity_at(water, level.value, celsius);
      if (std::isnan(salinity)) continue;
      line.push_back({salinity / water.salinity(1.0),
                      std::lerp(window.y.low, window.y.high, (celsius - ends.low) / ends.span())});
    }
    if (line.size() > 1) curves.push_back({Curve::Pen::guide, {line}, level.text});
  }
  return curves;
}

}  // namespace

void add_isopycnals(Figure& figure, const Expr& x, const Expr& y) {
  const bool swapped = Seawater::are_swapped(x, y);
  try {
    const Seawater water(swapped ? y : x, swapped ? x : y);
    figure.curves =
        isopycnals(water, swapped ? Window{figure.window.y, figure.window.x} : figure.window);
    // A point's depth isn't on the diagram, so in-situ temperature gives no potential density.
    figure.summary +=
        fmt::format("; {} salinity, {} temperature; lines: {} (kg/m³, {})",
                    kind_name(water.salinity_kind()), kind_name(water.temperature_kind()),
                    water.temperature_kind() == SeawaterKind::in_situ ? "σt" : "σ₀",
                    water.is_teos10() ? "TEOS-10" : "EOS-80");
  } catch (const UsageError& error) {
    figure.summary += fmt::format("; no density lines: {}", error.what());
  }
  if (!swapped) return;
  for (Curve& curve : figure.curves) {
    for (Point& point : curve.lines[0]) std::swap(point.x, point.y);
  }
}

}  // namespace sounder
