#include "core/geo/regrid/plane_weights.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/geo/regrid/axis_weights.h"
#include "core/geo/regrid/overlaps.h"
#include "core/geo/regrid/sampler.h"

namespace sounder {
namespace {

/// The cells that one thread takes at a time.
constexpr Index kStripCells = 1 << 14;

/// The weights that `overlaps` gives for all the cells of `outlines`.
template <class Overlaps>
SparseWeights strip_by_strip(const Outlines& outlines, const Overlaps& overlaps,
                             WorkProgress& progress) {
  const std::vector<Box> strips = outlines.strips(kStripCells);
  return weights_in_parts(std::ssize(strips), progress,
                          [&](Index n) { return overlaps.of(outlines.read(strips[n])); });
}

/// About the bytes that the places of both grids take while their weights are worked out.
Index bytes_of_places(const Ground& from, const Ground& to, bool by_area) {
  constexpr Index kCornerBytes = 72;
  constexpr Index kPolygonBytes = 220;
  const auto curved_cells = [](const Ground& own) {
    return own.meridians() || own.has_points() ? 0 : own.nx() * own.ny();
  };
  if (!by_area) return kCornerBytes * curved_cells(from);
  return kCornerBytes * (curved_cells(from) + curved_cells(to)) + 16 * to.nx() * to.ny() +
         kPolygonBytes * std::min(curved_cells(from), curved_cells(to));
}

SparseWeights conservative_weights(const Ground& from, const Ground& to, WorkProgress& progress) {
  const auto has_floats = [](const Ground& ground) {
    const FieldPtr listed = ground.corner_longitudes();
    return (listed ? listed : ground.longitude())->precision() == Precision::f32;
  };
  const double rounding = has_floats(from) || has_floats(to) ? 5e-7 : 1e-10;
  const Index targets = to.nx() * to.ny();
  if (from.meridians())
    return strip_by_strip(Outlines(to, false), LatticeOverlaps(from, rounding), progress);
  const Outlines sources(from, true);
  if (to.meridians()) {
    const LatticeOverlaps lattice(to, rounding);
    SparseWeights weights = strip_by_strip(sources, lattice, progress).transposed(targets);
    return to.counted_once() ? weights.of_targets(lattice.originals()) : std::move(weights);
  }
  // The smaller grid is held whole.
  const Outlines cells(to, false);
  if (from.nx() * from.ny() < targets)
    return strip_by_strip(cells, PolygonOverlaps(sources, rounding), progress);
  return strip_by_strip(sources, PolygonOverlaps(cells, rounding), progress).transposed(targets);
}

SparseWeights sampled_weights(const Ground& from, const Ground& to, RegridMethod method,
                              WorkProgress& progress) {
  const Sampler sampler = sampler_of(from, method);
  const Grid grid = place_axes(to);
  const std::vector<Box> strips = split_box(grid.whole(), kStripCells);
  return weights_in_parts(std::ssize(strips), progress, [&](Index n) {
    const std::vector<double> east = read_broadcast(*to.longitude(), grid, strips[n]);
    const std::vector<double> north = read_broadcast(*to.latitude(), grid, strips[n]);
    std::vector<LonLat> places;
    for (std::size_t i = 0; i < east.size(); ++i) places.push_back({east[i], north[i]});
    return sampler(places);
  });
}

GeoRange range_of_points(const Ground& points) {
  const Grid grid = place_axes(points);
  GeoRange range{INFINITY, -INFINITY, INFINITY, -INFINITY};
  for (const double at : read_broadcast(*points.longitude(), grid, grid.whole()))
    range = {std::fmin(range.west, at), std::fmax(range.east, at), range.south, range.north};
  for (const double at : read_broadcast(*points.latitude(), grid, grid.whole()))
    range = {range.west, range.east, std::fmin(range.south, at), std::fmax(range.north, at)};
  return range;
}

/// "20°W to 8°E and 46°N to 71°N".
std::string describe_extent(const Ground& ground) {
  if (!ground.is_on_earth() && !ground.has_points()) {
    const auto ends = [](const Axis& axis) {
      return fmt::format("{} to {}", axis.label(0), axis.label(axis.size - 1));
    };
    return ends(*ground.plane().axes[1]) + " and " + ends(*ground.plane().axes[0]);
  }
  const GeoRange range = ground.has_points() ? range_of_points(ground) : ground.range();
  if (!(range.south <= range.north && range.west <= range.east)) return "no place";
  const auto degrees = [](double at, const char* sides) {
    return fmt::format("{:.4g}°{}", std::abs(at), sides[at < 0 ? 1 : 0]);
  };
  std::string zone = degrees(range.south, "NS") + " to " + degrees(range.north, "NS");
  if (range.east - range.west > 359) return zone;
  return fmt::format("{} to {} and {}", degrees(std::remainder(range.west, 360), "EW"),
                     degrees(std::remainder(range.east, 360), "EW"), zone);
}

void require_places(const Ground& ground) {
  if (!ground.is_on_earth() && !ground.has_points())
    throw UsageError(fmt::format("{} has no longitudes and latitudes", ground.name()));
  if (ground.has_points()) return;
  const FieldPtr longitude = ground.longitude();
  for (const AxisPtr& axis : longitude->grid().axes) {
    if (axis->size < 2 || ground.plane().position(axis->name)) continue;
    throw UsageError(fmt::format("the positions of {} vary along {}, so it can't be regridded",
                                 ground.name(), axis->name));
  }
}

/// From the least of some sources to the greatest.
class SourceRange {
 public:
  void add(Index source) {
    low_ = std::min(low_, source);
    high_ = std::max(high_, source);
  }
  Range range() const { return high_ < 0 ? Range{0, 1} : Range{low_, high_ + 1 - low_}; }

 private:
  Index low_ = INT64_MAX;
  Index high_ = -1;
};

}  // namespace

Grid place_axes(const Ground& ground) {
  if (!ground.has_points()) return ground.plane();
  Grid grid = ground.longitude()->grid();
  const FieldPtr latitude = ground.latitude();
  for (const AxisPtr& axis : latitude->grid().axes) {
    if (!grid.position(axis->name)) grid.axes.push_back(axis);
  }
  return grid;
}

PlaneWeights plane_weights(const Ground& from, const Ground& to, RegridMethod method,
                           WorkProgress& progress) {
  PlaneWeights weights{from.plane().whole(), place_axes(to).whole()};
  const bool on_earth = from.is_on_earth() || to.is_on_earth() || to.has_points();
  if (on_earth) {
    require_places(from);
    require_places(to);
  }
  const auto has_widths = [](const Ground& own) {
    return own.is_mesh() || (!own.has_points() && std::min(own.nx(), own.ny()) > 1);
  };
  const bool by_area = method == RegridMethod::conservative && has_widths(from) && has_widths(to);
  weights.needs = by_area ? kernel::Needs::any : kernel::Needs::heaviest;
  if (!on_earth || (from.meridians() && to.meridians())) {
    const auto along = [&](std::size_t d) {
      const auto axis = [&](const Ground& own) {
        return !on_earth ? own.plane().axes[d] : d == 0 ? own.parallels() : own.meridians();
      };
      return horizontal_weights(*axis(from), *axis(to), method);
    };
    weights.cells = along(0);
    weights.columns = along(1);
  } else if (from.same_as(to)) {
    weights.cells = picking_weights(flat_indices(weights.to, weights.to));
  } else {
    progress.take(bytes_of_places(from, to, by_area));
    weights.cells = by_area ? conservative_weights(from, to, progress)
                            : sampled_weights(from, to, method, progress);
  }
  if (weights.cells.sources.empty() || (weights.columns && weights.columns->sources.empty())) {
    throw UsageError(fmt::format("the grids don't overlap: {} covers {}, and {} covers {}",
                                 from.name(), describe_extent(from), to.name(),
                                 describe_extent(to)));
  }
  return weights;
}

Box PlaneWeights::footprint(const Box& target) const {
  if (columns) {
    SourceRange rows;
    SourceRange across;
    for (Index e = cells.starts[target[0].begin]; e < cells.starts[target[0].end()]; ++e)
      rows.add(cells.sources[e]);
    for (Index e = columns->starts[target[1].begin]; e < columns->starts[target[1].end()]; ++e)
      across.add(columns->sources[e]);
    return {rows.range(), across.range()};
  }
  std::vector<SourceRange> spans(from.size());
  for (const Index cell : flat_indices(target, to)) {
    for (Index e = cells.starts[cell]; e < cells.starts[cell + 1]; ++e) {
      Index rest = cells.sources[e];
      for (std::size_t d = from.size() - 1; d > 0; rest /= from[d--].count)
        spans[d].add(rest % from[d].count);
      spans[0].add(rest);
    }
  }
  Box box;
  for (const SourceRange& span : spans) box.push_back(span.range());
  return box;
}

PlaneWeights PlaneWeights::part(const Box& target) const {
  PlaneWeights own{footprint(target), target, {}, {}, needs};
  if (columns) {
    own.cells = cells.of_targets(flat_indices({target[0]}, {to[0]}));
    own.columns = columns->of_targets(flat_indices({target[1]}, {to[1]}));
    for (kernel::I64& row : own.cells.sources) row -= own.from[0].begin;
    for (kernel::I64& column : own.columns->sources) column -= own.from[1].begin;
    return own;
  }
  own.cells = cells.of_targets(flat_indices(target, to));
  for (kernel::I64& cell : own.cells.sources) cell = index_in_box(own.from, cell, from);
  return own;
}

kernel::Lines PlaneWeights::lines(const Box& plane, Index count) const {
  if (columns) return {count, plane[0].count, plane[1].count};
  return {count, cell_count(plane), 1};
}

}  // namespace sounder
