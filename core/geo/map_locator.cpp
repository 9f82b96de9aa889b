#include "core/geo/axis_cells.h"
#include "core/geo/cell_locator.h"
#include "core/geo/coverage.h"
#include "core/geo/mesh.h"
#include "core/geo/projected_locator.h"

namespace sounder {
namespace {

/// For columns along meridians and rows along parallels.
class RectilinearLocator final : public CellLocator {
 public:
  RectilinearLocator(const Footprint& print, const MapProjection& map)
      : CellLocator(print.nx(), print.ny()),
        map_(map),
        nx_(print.nx()),
        columns_(longitude_cells(*print.longitude)),
        rows_(latitude_cells(*print.latitude)) {
    close_seam(columns_);
    Coverage coverage(map);
    constexpr int kSteps = 120;
    for (int j = 0; j <= kSteps && !columns_.empty() && !rows_.empty(); ++j) {
      for (int i = 0; i <= kSteps; ++i) {
        coverage.add({std::lerp(columns_.front().low, columns_.back().high, 1.0 * i / kSteps),
                      std::lerp(rows_.front().low, rows_.back().high, 1.0 * j / kSteps)});
      }
    }
    set_extent(coverage.finish(*this));
  }

 private:
  void fill(const MapWindow& window, int width, int height, Range rows,
            std::int32_t* pixels) const override {
    if (columns_.empty()) return;
    Index i = -1;
    Index j = -1;
    const auto cell_at = [&](double longitude) -> std::int32_t {
      i = find_cell(columns_, wrap_longitude(longitude, columns_.front().low), i);
      return i < 0 || j < 0 ? -1 : rows_[j].index * nx_ + columns_[i].index;
    };
    for (Index row = rows.begin; row < rows.end(); ++row) {
      const double y = window.row_y(row, height);
      std::int32_t* line = pixels + row * width;
      if (map_.is_polar()) {
        for (int column = 0; column < width; ++column) {
          const auto place = map_.inverse(window.column_x(column, width), y);
          if (!place) continue;
          j = find_cell(rows_, place->latitude, j);
          line[column] = cell_at(place->longitude);
        }
      } else if (const auto parallel = map_.parallel_at(y)) {
        j = find_cell(rows_, parallel->latitude, j);
        for (int column = 0; column < width && j >= 0; ++column) {
          const double east = (window.column_x(column, width) - parallel->centre) / parallel->scale;
          if (std::abs(east) <= 180) line[column] = cell_at(map_.central_longitude + east);
        }
      }
    }
  }

  MapProjection map_;
  Index nx_;
  std::vector<AxisCell> columns_;
  std::vector<AxisCell> rows_;
};

/// Takes each pixel back to the sphere and finds its cell there, so no cell is ever stretched
/// across the map's seam or torn at a pole.
class CurvilinearLocator final : public CellLocator {
 public:
  CurvilinearLocator(const Geometry& geometry, const Footprint& print, const MapProjection& map)
      : CellLocator(print.nx(), print.ny()), map_(map), mesh_(cell_corners(geometry, print)) {
    const Corners& corners = mesh_.corners();
    Coverage coverage(map);
    const Index columns = std::min<Index>(corners.nx, 300);
    const Index rows = std::min<Index>(corners.ny, 300);
    for (Index j = 0; j <= rows; ++j) {
      const Vector* row = &corners.points[j * corners.ny / rows * (corners.nx + 1)];
      for (Index i = 0; i <= columns; ++i) coverage.add(to_lon_lat(row[i * corners.nx / columns]));
    }
    set_extent(coverage.finish(*this));
  }

 private:
  void fill(const MapWindow& window, int width, int height, Range rows,
            std::int32_t* pixels) const override {
    for (Index row = rows.begin; row < rows.end(); ++row) {
      const double y = window.row_y(row, height);
      if (map_.is_polar()) {
        fill_polar_row(window, width, y, pixels + row * width);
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
    Mesh::Cursor cursor;
    for (int column = 0; column < width; ++column) {
      if (std::abs(first + column * step) <= 180) line[column] = mesh_.find(point, cursor);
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
    Mesh::Cursor cursor;
    for (int column = 0; column < width; ++column) {
      const double u = window.column_x(column, width) * scale;
      const double squared = u * u + v * v;
      if (!(squared <= 1)) continue;
      const Vector point = 2 * u * right + 2 * v * up + Vector{0, 0, sign * (1 - squared)};
      line[column] = mesh_.find(1 / (1 + squared) * point, cursor);
    }
  }

  MapProjection map_;
  Mesh mesh_;
};

}  // namespace

CellLocatorPtr map_locator(const FieldInfo& info, const MapProjection& map) {
  const Footprint print = footprint(info);
  if (print.nx() * print.ny() == 0)
    return plane_locator(*print.plane.axes[1], *print.plane.axes[0]);
  if (print.longitude) return std::make_shared<RectilinearLocator>(print, map);
  if (auto locator = projected_locator(*info.geometry.longitude, print, map)) return locator;
  return std::make_shared<CurvilinearLocator>(info.geometry, print, map);
}

}  // namespace sounder
