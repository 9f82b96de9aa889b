#include "views/spectra/traces.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/spectral/spectra.h"
#include "views/figure/coloring.h"
#include "views/figure/placement.h"
#include "views/figure/table.h"
#include "views/figure/ticks.h"

namespace sounder {
namespace {

using Scaling = SpectraState::Scaling;
using spectral::Spectrum;

/// With fewer bands than this, wide steps between them are no gaps.
constexpr Index kFewBands = 32;
constexpr std::size_t kProbedTraces = 4;

/// Scales a trace, and makes it missing outside `good`, the good bands in order of wavelength.
void rescale(Trace& trace, const Axis& axis, const std::vector<Index>& good, Scaling scaling) {
  Spectrum shown(axis.size, NAN);
  Moments moments{};
  for (const Index b : good) {
    shown[b] = trace.values[b];
    if (kernel::present(shown[b])) moments.add(shown[b]);
  }
  if (scaling == Scaling::continuum) shown = spectral::without_continuum(axis, shown, good);
  for (Index b = 0; b < axis.size; ++b) {
    if (scaling == Scaling::mean) shown[b] = kernel::finite_or_missing(shown[b] / moments.mean());
    if (!trace.spread.empty() && trace.values[b] != 0)
      trace.spread[b] *= shown[b] / trace.values[b];
  }
  trace.values = std::move(shown);
}

/// The stretches of bands that one line joins.
std::vector<Range> stretches(const Axis& axis, const std::vector<double>& widths,
                             const Spectrum& values) {
  const double direction = axis.value(axis.size - 1) < axis.value(0) ? -1 : 1;
  std::vector<Range> all;
  for (Index b = 0; b < axis.size; ++b) {
    if (std::isnan(values[b])) continue;
    const double step = b > 0 ? direction * (axis.value(b) - axis.value(b - 1)) : 0;
    const bool near = step > 0 && (axis.size < kFewBands || step < 2.5 * widths[b]);
    if (all.empty() || all.back().end() != b || !near) all.push_back({b, 0});
    ++all.back().count;
  }
  return all;
}

/// Widens a range to round numbers, so that the axis keeps still while the pointer moves.
Interval rounded(const Interval& range) {
  const double step = std::pow(10, std::floor(std::log10(range.span() / 2.5))) / 2;
  return {std::floor(range.low / step) * step, std::ceil(range.high / step) * step};
}

std::vector<std::string> probe_lines(const Axis& axis, const std::vector<Trace>& traces, Point at) {
  const Index b = axis.nearest(at.x);
  const bool bad = std::ranges::binary_search(axis.bad, b);
  std::vector<std::string> lines{fmt::format("{} [{}]{}", axis.label(b), b, bad ? ": bad" : "")};
  std::multimap<double, const Trace*> by_distance;
  for (const Trace& trace : traces) {
    if (kernel::present(trace.values[b]))
      by_distance.emplace(std::abs(trace.values[b] - at.y), &trace);
  }
  for (const auto& [distance, trace] : by_distance) {
    if (lines.size() > kProbedTraces) break;
    lines.push_back(
        fmt::format("{}: {:.4g}{}", trace->name, trace->values[b],
                    trace->spread.empty() ? "" : fmt::format(" ± {:.2g}", trace->spread[b])));
  }
  return lines;
}

/// `what` is the caption of the values.
std::string spectra_table(const Axis& axis, Range bands, const std::vector<Trace>& traces,
                          const std::string& what) {
  const auto kept = [&](const Spectrum& all) {
    return std::vector(all.begin() + bands.begin, all.begin() + bands.end());
  };
  std::vector table{axis_column(axis, bands)};
  for (const Trace& trace : traces) {
    table.push_back({trace.name + ": " + what, kept(trace.values)});
    if (!trace.spread.empty())
      table.push_back({trace.name + ": standard deviation", kept(trace.spread)});
  }
  return as_csv(table);
}

}  // namespace

void plot_traces(Figure& figure, const AxisPtr& axis, Range bands, std::vector<Trace> traces,
                 Scaling scaling) {
  std::vector<Index> good = spectral::by_wavelength(*axis, spectral::indices_of(bands));
  Moments across{};
  for (const Index b : good) across.add(axis->value(b));
  std::erase_if(good, [&](Index b) { return std::ranges::binary_search(axis->bad, b); });
  const std::vector<double> widths = spectral::band_spacing(*axis);
  Moments up{};
  up.add(scaling == Scaling::values ? 0 : 1);
  for (Trace& trace : traces) {
    rescale(trace, *axis, good, scaling);
    figure.legend.push_back({trace.name, trace.color, trace.pen});
    Curve curve{.pen = trace.pen, .color = trace.color};
    for (const Range& stretch : stretches(*axis, widths, trace.values)) {
      Polyline& line = curve.lines.emplace_back();
      Polyline outline;
      for (Index b = stretch.begin; b < stretch.end(); ++b) {
        const double spread = trace.spread.empty() ? 0 : trace.spread[b];
        line.push_back({axis->value(b), trace.values[b]});
        outline.push_back({axis->value(b), trace.values[b] + spread});
        outline.insert(outline.begin(), {axis->value(b), trace.values[b] - spread});
        up.add(outline.front().y);
        up.add(outline.back().y);
      }
      if (!trace.spread.empty()) figure.areas.push_back({outline, with_alpha(trace.color, 55)});
    }
    figure.curves.insert(figure.curves.begin(), std::move(curve));
  }
  figure.extent = {padded(range_of(across), 0.015), padded(rounded(range_of(up)), 0.02)};
  if (scaling == Scaling::mean) figure.y.label += " over its mean";
  if (scaling == Scaling::continuum) figure.y.label += " over its continuum";
  const auto all = std::make_shared<const std::vector<Trace>>(std::move(traces));
  figure.probe = [axis, all](Point at) { return probe_lines(*axis, *all, at); };
  figure.csv = [axis, bands, all, what = figure.y.label] {
    return spectra_table(*axis, bands, *all, what);
  };
}

void shade_bad_bands(Figure& figure, const Axis& axis) {
  const std::vector<double> widths = spectral::band_spacing(axis);
  Spectrum marks(axis.size, NAN);
  for (const Index b : axis.bad) marks[b] = 1;
  const auto [bottom, top] = figure.window.y;
  for (const Range& stretch : stretches(axis, widths, marks)) {
    const double half = widths[stretch.begin] / 2;
    const double left = std::min(axis.value(stretch.begin), axis.value(stretch.end() - 1)) - half;
    const double right = std::max(axis.value(stretch.begin), axis.value(stretch.end() - 1)) + half;
    figure.areas.push_back({{{left, bottom}, {right, bottom}, {right, top}, {left, top}}});
  }
}

}  // namespace sounder
