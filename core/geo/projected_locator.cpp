#include "core/geo/projected_locator.h"

#include "core/geo/coverage.h"
#include "core/geo/sphere.h"
#include "core/io/gdal/image_plane.h"

namespace sounder {
namespace {

/// Pixels between the points of a row that are always projected exactly.
constexpr int kStride = 8;

class ProjectedLocator final : public CellLocator {
 public:
  ProjectedLocator(gdal::PlaneProjection raster, const Footprint& print, const MapProjection& map)
      : CellLocator(print.nx(), print.ny()),
        raster_(std::move(raster)),
        nx_(print.nx()),
        ny_(print.ny()),
        map_(map) {
    constexpr int kSteps = 100;
    const gdal::Transform& t = raster_.transform;
    std::vector<double> x;
    std::vector<double> y;
    for (int j = 0; j <= kSteps; ++j) {
      for (int i = 0; i <= kSteps; ++i) {
        const double column = 1.0 * i * nx_ / kSteps;
        const double row = 1.0 * j * ny_ / kSteps;
        x.push_back(t[0] + t[1] * column + t[2] * row);
        y.push_back(t[3] + t[4] * column + t[5] * row);
      }
    }
    raster_.crs->to_lon_lat(x, y);
    Coverage coverage(map);
    for (std::size_t n = 0; n < x.size(); ++n) coverage.add({x[n], y[n]});
    set_extent(coverage.finish(*this));
  }

 private:
  /// Where the centres of some pixels of a row lie on the raster, in columns and rows; or NaN.
  std::vector<MapPoint> locate(const MapWindow& window, int width, double y,
                               const std::vector<int>& columns) const {
    const auto parallel = map_.parallel_at(y);
    std::vector<std::size_t> shown;
    std::vector<double> east;
    std::vector<double> north;
    for (std::size_t n = 0; n < columns.size(); ++n) {
      const double x = window.column_x(columns[n], width);
      std::optional<LonLat> place = map_.is_polar() ? map_.inverse(x, y) : std::nullopt;
      if (parallel && std::abs(x - parallel->centre) <= 180 * parallel->scale) {
        place = {map_.central_longitude + (x - parallel->centre) / parallel->scale,
                 parallel->latitude};
      }
      if (!place) continue;
      shown.push_back(n);
      east.push_back(wrap_longitude(place->longitude, -180));
      north.push_back(place->latitude);
    }
    if (!shown.empty()) raster_.crs->from_lon_lat(east, north);
    const gdal::Transform& t = raster_.transform;
    const double determinant = t[1] * t[5] - t[2] * t[4];
    std::vector<MapPoint> points(columns.size(), {NAN, NAN});
    for (std::size_t n = 0; n < shown.size(); ++n) {
      const double dx = east[n] - t[0];
      const double dy = north[n] - t[3];
      points[shown[n]] = {(t[5] * dx - t[2] * dy) / determinant,
                          (t[1] * dy - t[4] * dx) / determinant};
    }
    return points;
  }

  std::int32_t cell_at(MapPoint at) const {
    if (!(at.x >= 0 && at.x < nx_ && at.y >= 0 && at.y < ny_)) return -1;
    return static_cast<Index>(at.y) * nx_ + static_cast<Index>(at.x);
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

  gdal::PlaneProjection raster_;
  Index nx_;
  Index ny_;
  MapProjection map_;
};

}  // namespace

CellLocatorPtr projected_locator(const Field& longitude, const Footprint& print,
                                 const MapProjection& map) {
  // The user may have swapped the axes' roles.
  const Grid& grid = longitude.grid();
  if (grid.rank() != 2 || grid.axes[1]->name != print.plane.axes[1]->name) return nullptr;
  auto raster = gdal::projection_of(longitude);
  return raster ? std::make_shared<ProjectedLocator>(std::move(*raster), print, map) : nullptr;
}

}  // namespace sounder
