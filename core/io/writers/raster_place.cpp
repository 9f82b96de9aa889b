#include "core/io/writers/raster_place.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/data/broadcast.h"
#include "core/data/units.h"
#include "core/geo/crs.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/io/fields.h"

namespace sounder::io {
namespace {

/// The true places of an image's pixels.
class PixelPlaces {
 public:
  explicit PixelPlaces(const RasterLayout& layout) : layout_(layout) {
    const Output& output = layout.output();
    Scope single;
    for (std::size_t d = 0; d < output.box.size(); ++d) {
      if (output.box[d].count == 1) single[output.info.grid.axes[d]->name] = output.box[d];
    }
    ground_ = Ground::of(output.info, single);
  }

  const Ground& ground() const { return *ground_; }
  /// Whether all bands lie in the same place.
  bool are_known() const {
    return ground_->is_on_earth() && !ground_->is_mesh() &&
           lies_within(ground_->longitude()->grid(), ground_->plane()) &&
           lies_within(ground_->latitude()->grid(), ground_->plane());
  }

  /// The centres of so many pixels a side, from the first to the last.
  std::vector<ControlPoint> lattice(Index side) const {
    const auto chosen = [&](const RasterLayout::Side& own) {
      std::vector<Index> all;
      const Index count = std::min(side, own.range.count);
      for (Index k = 0; k < count; ++k)
        all.push_back(k * (own.range.count - 1) / std::max<Index>(count - 1, 1));
      return all;
    };
    std::vector<ControlPoint> points;
    for (const Index row : chosen(layout_.rows)) {
      const Box line{{layout_.rows.index(row), 1}, layout_.columns.range};
      const auto east = read_broadcast(*ground_->longitude(), ground_->plane(), line);
      const auto north = read_broadcast(*ground_->latitude(), ground_->plane(), line);
      for (const Index column : chosen(layout_.columns)) {
        const Index n = layout_.columns.index(column) - line[1].begin;
        if (to_vector({east[n], north[n]}).is_missing()) continue;
        // Longitudes run on across the 180th meridian.
        const double start = points.empty() ? std::remainder(east[n], 360) : points[0].map.x;
        points.push_back(
            {{column + 0.5, row + 0.5}, {start + std::remainder(east[n] - start, 360), north[n]}});
      }
    }
    return points;
  }

 private:
  const RasterLayout& layout_;
  GroundPtr ground_;
};

constexpr Index kCheckedASide = 47;

/// Whether `found` has each of `points` to a quarter of the pixel there.
bool meets_points(const std::vector<ControlPoint>& points, const std::vector<Point>& found) {
  constexpr double kRounding = 3e-7;  // of a longitude in a float, in radians
  const auto apart = [](Point a, Point b) {
    return length(to_vector({a.x, a.y}) - to_vector({b.x, b.y}));
  };
  for (std::size_t n = 0; n < points.size() && points.size() > 1; ++n) {
    const bool has_left =
        n > 0 && (n + 1 == points.size() || points[n - 1].pixel.y == points[n].pixel.y);
    const ControlPoint& own = points[n];
    const ControlPoint& next = points[has_left ? n - 1 : n + 1];
    const double pixel = apart(own.map, next.map) /
                         std::hypot(own.pixel.x - next.pixel.x, own.pixel.y - next.pixel.y);
    if (!(apart(own.map, found[n]) <= pixel / 4 + kRounding)) return false;
  }
  return true;
}

/// A file's own positions count for more than a grid mapping that contradicts them.
bool agrees_with(const PixelPlaces& places, const ImagePlace& place) {
  const auto crs = find_crs(place.crs);
  if (!crs || !crs->info().is_on_earth()) return false;
  const std::vector<ControlPoint> points = places.lattice(5);
  std::vector<Point> found;
  for (const ControlPoint& point : points) {
    Point& at = found.emplace_back(transformed(*place.transform, point.pixel));
    crs->to_lon_lat({&at.x, 1}, {&at.y, 1});
  }
  return meets_points(points, found);
}

ImagePlace on_own_axes(const RasterLayout& layout) {
  if (!layout.has_coordinates()) return {};
  return {.transform = layout.transform(), .unit = in_metres(layout.columns.axis->units)};
}

}  // namespace

ImagePlace place_of(const RasterLayout& layout, Index most_a_side, Notices& notices) {
  const Transform to_axes = layout.transform();
  const PixelPlaces places(layout);
  const Ground& ground = places.ground();
  const MapPlacement* map = ground.projection();
  if (map != nullptr && map->x_axis == layout.columns.axis->name &&
      map->y_axis == layout.rows.axis->name) {
    ImagePlace place{map->crs, compose(map->transform, to_axes)};
    if (map->crs.empty()) place.unit = in_metres(layout.columns.axis->units);
    if (map->gives_positions || !ground.is_on_earth() || ground.has_degrees_as_axes() ||
        (places.are_known() && agrees_with(places, place))) {
      return place;
    }
  }
  if (ground.is_mesh()) return on_own_axes(layout);
  if (ground.has_degrees_as_axes()) return {"EPSG:4326", to_axes};
  return ground.is_on_earth() ? place_by_points(layout, most_a_side, notices) : on_own_axes(layout);
}

ImagePlace place_by_points(const RasterLayout& layout, Index most_a_side, Notices& notices) {
  const PixelPlaces places(layout);
  const std::vector<ControlPoint> checked =
      places.are_known() ? places.lattice(kCheckedASide) : std::vector<ControlPoint>();
  if (const auto t = fit_transform(checked);
      t && checked.size() > 2 && (*t)[2] == 0 && (*t)[4] == 0)
    return {"EPSG:4326", t};
  const std::vector<ControlPoint> points = checked.empty() ? checked : places.lattice(most_a_side);
  if (const auto spline = ControlSpline::through(points)) {
    std::vector<Point> found;
    for (const ControlPoint& point : checked) found.push_back((*spline)(point.pixel));
    if (meets_points(checked, found)) return {.crs = "EPSG:4326", .points = points};
  }
  notices.push_back(fmt::format("{} doesn't say where on the Earth its pixels lie; NetCDF would.",
                                layout.path()));
  return on_own_axes(layout);
}

}  // namespace sounder::io
