#pragma once

#include "core/geo/coverage.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"

namespace sounder {

/// Takes each pixel back to the sphere and finds its cell there, so no cell is ever stretched
/// across the map's seam or torn at a pole. `Tree` is `CellTree` or `MeshCells`.
template <class Tree>
class SphereLocator final : public CellLocator {
 public:
  /// `places` are enough of the cells' corners to tell how far they reach.
  SphereLocator(std::shared_ptr<const Tree> tree, const Ground& ground, const GeoLine& places,
                const MapProjection& map)
      : CellLocator(ground.nx(), ground.ny()), map_(map), tree_(std::move(tree)) {
    MapCoverage coverage(map);
    for (const LonLat place : places) coverage.add(place);
    set_extent(coverage.finish(*this));
  }

 private:
  void fill(const MapWindow& window, int width, int height, Range rows,
            std::int32_t* pixels) const override {
    for (Index row = rows.begin; row < rows.end(); ++row) {
      const double y = window.row_y(row, height);
      if (map_.is_polar()) {
        fill_polar_row(window, width, y, pixels + row * width);
      } else if (map_.takes_latitude()) {
        typename Tree::Cursor cursor;
        for (int column = 0; column < width; ++column) {
          if (const auto place = map_.inverse(window.column_x(column, width), y))
            pixels[row * width + column] = tree_->find(to_vector(*place), cursor);
        }
      } else if (const auto parallel = map_.parallel_at(y)) {
        fill_parallel(window, width, *parallel, pixels + row * width);
      }
    }
  }

  void fill_parallel(const MapWindow& window, int width, const MapProjection::Parallel& parallel,
                     std::int32_t* line) const {
    const double first = (window.column_x(0, width) - parallel.centre) / parallel.scale;
    const double step = (window.x1 - window.x0) / width / parallel.scale;
    // Turning the last pixel's vector about the Earth's axis spares a sine and a cosine.
    const double cosine = std::cos(step * kDegree);
    const double sine = std::sin(step * kDegree);
    Vector point =
        to_vector({wrap_longitude(map_.central_longitude + first, 0), parallel.latitude});
    typename Tree::Cursor cursor;
    for (int column = 0; column < width; ++column) {
      if (std::abs(first + column * step) <= 180) line[column] = tree_->find(point, cursor);
      point = {point.x * cosine - point.y * sine, point.x * sine + point.y * cosine, point.z};
    }
  }

  /// The inverse of a stereographic projection is rational in space.
  void fill_polar_row(const MapWindow& window, int width, double y, std::int32_t* line) const {
    const double sign = map_.kind == Projection::north_polar ? 1 : -1;
    const double longitude = wrap_longitude(map_.central_longitude, 0);
    const Vector right = to_vector({longitude + 90, 0});
    const Vector up = -sign * to_vector({longitude, 0});
    const double scale = 1 / map_.bounds().x1;
    const double v = y * scale;
    typename Tree::Cursor cursor;
    for (int column = 0; column < width; ++column) {
      const double u = window.column_x(column, width) * scale;
      const double squared = u * u + v * v;
      if (!(squared <= 1)) continue;
      const Vector point = 2 * u * right + 2 * v * up + Vector{0, 0, sign * (1 - squared)};
      line[column] = tree_->find(1 / (1 + squared) * point, cursor);
    }
  }

  MapProjection map_;
  std::shared_ptr<const Tree> tree_;
};

}  // namespace sounder
