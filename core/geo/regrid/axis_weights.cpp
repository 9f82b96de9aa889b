#include "core/geo/regrid/axis_weights.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/data/units.h"
#include "core/geo/axis_cells.h"
#include "core/geo/degrees.h"
#include "core/geo/regrid/knots.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

/// `axis` with the coordinates that it has in the units of `other`.
Axis in_units_of(Axis axis, const Axis& other) {
  if (is_longitude(axis) && is_longitude(other)) return axis;
  if (is_latitude(axis) && is_latitude(other)) return axis;
  const std::optional<Conversion> convert = conversion(axis.units, other.units);
  if (!convert || axis.values.empty() || other.values.empty() ||
      is_longitude(axis) != is_longitude(other) || is_latitude(axis) != is_latitude(other)) {
    const auto held = [](const Axis& own) {
      if (own.values.empty()) return std::string("no coordinates");
      return own.units.empty() ? "no units" : "coordinates in " + own.units;
    };
    throw UsageError(fmt::format("nothing tells where {} lies along {}: it has {}, and that has {}",
                                 axis.name, other.name, held(axis), held(other)));
  }
  std::ranges::transform(axis.values, axis.values.begin(), *convert);
  std::ranges::transform(axis.bounds, axis.bounds.begin(), *convert);
  return axis;
}

std::vector<AxisCell> cells_to_overlap(const Axis& axis, bool with_repeats) {
  if (is_latitude(axis)) return latitude_cells(axis);
  if (!is_longitude(axis)) return axis_cells(axis);
  std::vector<AxisCell> all = longitude_cells(axis);
  std::vector<AxisCell> once = all;
  drop_repeats(once);
  if (once.size() > 1) close_seam(once);
  if (with_repeats) once.insert(once.end(), all.begin() + std::ssize(once), all.end());
  return once;
}

/// The weights are lengths, and between parallels the areas of their zones.
SparseWeights overlap_weights(const Axis& from, const Axis& to) {
  const std::vector<AxisCell> sources = cells_to_overlap(from, false);
  std::vector<AxisCell> targets(to.size, {NAN, NAN});
  for (const AxisCell& cell : cells_to_overlap(to, true)) targets[cell.index] = cell;
  const bool is_circle = is_longitude(from);
  const bool zones = is_latitude(from);
  const bool floats = from.precision == Precision::f32 || to.precision == Precision::f32;
  SparseWeights weights;
  const auto add_overlaps = [&](double low, double high) {
    const double size = is_circle ? 360 : std::max(std::abs(low), std::abs(high));
    auto source = std::ranges::upper_bound(sources, low, {}, &AxisCell::high);
    for (; source != sources.end() && source->low < high; ++source) {
      const double a = std::max(low, source->low);
      const double b = std::min(high, source->high);
      // A sliver that only rounding makes would give land the value of the sea beside it.
      const double sliver = std::min((floats ? 1.2e-7 : 1e-12) * size,
                                     0.01 * std::min(high - low, source->high - source->low));
      if (b - a <= sliver) continue;
      weights.add(source->index, zones ? std::sin(b * kDegree) - std::sin(a * kDegree) : b - a);
    }
  };
  for (const AxisCell& target : targets) {
    const double width = target.high - target.low;
    if (width > 0 && !sources.empty()) {
      const double low = is_circle ? wrap_longitude(target.low, sources.front().low) : target.low;
      add_overlaps(low, low + width);
      if (is_circle) add_overlaps(low - 360, low + width - 360);
    }
    weights.end_target();
  }
  return weights;
}

}  // namespace

SparseWeights horizontal_weights(const Axis& from, const Axis& to, RegridMethod method) {
  const Axis target = in_units_of(to, from);
  const auto has_widths = [](const Axis& axis) { return axis.size > 1 || !axis.bounds.empty(); };
  if (method == RegridMethod::conservative && has_widths(from) && has_widths(to))
    return overlap_weights(from, target);
  const Knots knots = Knots::of(from, method);
  SparseWeights weights;
  for (const double at : target.values) knots.add_target(at, method, weights);
  return weights;
}

SparseWeights level_weights(std::span<const double> from, std::span<const double> to,
                            RegridMethod method) {
  std::vector<Knots::Knot> levels;
  for (const double at : from) levels.push_back({at, std::ssize(levels)});
  const Knots knots(std::move(levels), 0, 3e-7);
  SparseWeights weights;
  for (const double at : to) knots.add_target(at, method, weights);
  return weights;
}

}  // namespace sounder
