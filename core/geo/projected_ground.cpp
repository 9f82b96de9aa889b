#include <cmath>

#include "core/geo/coverage.h"
#include "core/geo/ground_kinds.h"
#include "core/geo/projected_plane.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

/// Pixels between the points of a row that are always projected exactly.
constexpr int kStride = 8;

/// Projects the picture's pixels onto the grid, so its cost doesn't grow with the grid's size.
class ProjectedLocator final : public CellLocator {
 public:
  ProjectedLocator(ProjectedPlane plane, const MapProjection& map)
      : CellLocator(plane.x().size, plane.y().size),
        plane_(std::move(plane)),
        columns_(plane_.x()),
        rows_(plane_.y()),
        map_(map) {
    constexpr int kSteps = 100;
    std::vector<Point> points;
    for (int j = 0; j <= kSteps; ++j) {
      for (int i = 0; i <= kSteps; ++i)
        points.push_back({1.0 * i * plane_.x().size / kSteps, 1.0 * j * plane_.y().size / kSteps});
    }
    MapCoverage coverage(map);
    for (const LonLat place : plane_.places(points)) coverage.add(place);
    set_extent(coverage.finish(*this));
  }

 private:
  /// Where the centres of some pixels of a row lie on the grid's axes; or NaN.
  std::vector<MapPoint> locate(const MapWindow& window, int width, double y,
                               const std::vector<int>& columns) const {
    const auto parallel = map_.parallel_at(y);
    std::vector<LonLat> places;
    for (const int column : columns) {
      const double x = window.column_x(column, width);
      std::optional<LonLat> place =
          map_.has_straight_parallels() ? std::nullopt : map_.inverse(x, y);
      if (parallel && std::abs(x - parallel->centre) <= 180 * parallel->scale) {
        place = {map_.central_longitude + (x - parallel->centre) / parallel->scale,
                 parallel->latitude};
      }
      places.push_back(place.value_or(LonLat{NAN, NAN}));
    }
    return plane_.coordinates(places);
  }

  std::int32_t cell_at(MapPoint at) const {
    const Index i = columns_.find(at.x);
    const Index j = rows_.find(at.y);
    return i < 0 || j < 0 ? -1 : j * plane_.x().size + i;
  }

  /// A stretch of a row follows the parabola through three exact points, if they lie nearly on a
  /// line. Near a seam, a pole or the edge of either map, every pixel is projected.
  void fill(const MapWindow& window, int width, int height, Range rows,
            std::int32_t* pixels) const override {
    std::vector<int> knots;
    for (int column = 0; column < width; column += kStride) knots.push_back(column);
    for (Index row = rows.begin; row < rows.end(); ++row) {
      const double y = window.row_y(row, height);
      std::int32_t* line = pixels + row * width;
      const std::vector<MapPoint> known = locate(window, width, y, knots);
      std::vector<int> left;
      for (std::size_t k = 0; k < knots.size(); k += 2) {
        if (k + 2 < knots.size() &&
            interpolate(known[k], known[k + 1], known[k + 2], line + knots[k]))
          continue;
        for (int column = knots[k]; column < std::min(knots[k] + 2 * kStride, width); ++column)
          left.push_back(column);
      }
      const std::vector<MapPoint> exact = locate(window, width, y, left);
      for (std::size_t n = 0; n < left.size(); ++n) line[left[n]] = cell_at(exact[n]);
    }
  }

  bool interpolate(MapPoint a, MapPoint middle, MapPoint b, std::int32_t* pixels) const {
    const MapPoint slope{(b.x - a.x) / 2, (b.y - a.y) / 2};
    const MapPoint bend{(a.x + b.x) / 2 - middle.x, (a.y + b.y) / 2 - middle.y};
    if (!(std::abs(bend.x) + std::abs(bend.y) < 0.02 * (std::abs(slope.x) + std::abs(slope.y))))
      return false;
    for (int n = 0; n < 2 * kStride; ++n) {
      const double t = 1.0 * n / kStride - 1;
      pixels[n] =
          cell_at({middle.x + t * (slope.x + t * bend.x), middle.y + t * (slope.y + t * bend.y)});
    }
    return true;
  }

  ProjectedPlane plane_;
  CellFinder columns_;
  CellFinder rows_;
  MapProjection map_;
};

class ProjectedGround final : public Ground {
 public:
  using Ground::Ground;

  bool is_on_earth() const override { return true; }
  Index period() const override { return period_of_rows(); }
  std::vector<LonLat> places(std::span<const Point> points) const override {
    return on_map().places(points);
  }
  CellLocatorPtr locator(const MapProjection& map) const override {
    if (nx() * ny() == 0) return plane_locator(*plane().axes[1], *plane().axes[0]);
    return std::make_shared<ProjectedLocator>(on_map(), map);
  }

 private:
  ProjectedPlane on_map() const { return {plane(), *projection()}; }

  std::vector<Factor> own_area() const override {
    for (const AxisPtr& axis : plane().axes) {
      if (!axis->values.empty()) require_widths(*axis);
    }
    return {box_factor(plane(), Digest::of("area", key()),
                       [map = on_map()](const Box& box) { return map.areas(box[1], box[0]); })};
  }
};

}  // namespace

GroundPtr projected_ground(FieldInfo info) {
  return std::make_shared<ProjectedGround>(std::move(info));
}

}  // namespace sounder
