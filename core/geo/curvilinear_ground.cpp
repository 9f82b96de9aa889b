#include <algorithm>
#include <mutex>

#include "core/data/repeated.h"
#include "core/geo/cell_tree.h"
#include "core/geo/coverage.h"
#include "core/geo/ground_kinds.h"
#include "core/geo/halo.h"

namespace sounder {
namespace {

/// Takes each pixel back to the sphere and finds its cell there, so no cell is ever stretched
/// across the map's seam or torn at a pole.
class CurvilinearLocator final : public CellLocator {
 public:
  CurvilinearLocator(std::shared_ptr<const CellTree> tree, const MapProjection& map)
      : CellLocator(tree->corners().nx, tree->corners().ny), map_(map), tree_(std::move(tree)) {
    const Corners& corners = tree_->corners();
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
      } else if (map_.takes_latitude()) {
        CellTree::Cursor cursor;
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
    CellTree::Cursor cursor;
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
    CellTree::Cursor cursor;
    for (int column = 0; column < width; ++column) {
      const double u = window.column_x(column, width) * scale;
      const double squared = u * u + v * v;
      if (!(squared <= 1)) continue;
      const Vector point = 2 * u * right + 2 * v * up + Vector{0, 0, sign * (1 - squared)};
      line[column] = tree_->find(1 / (1 + squared) * point, cursor);
    }
  }

  MapProjection map_;
  std::shared_ptr<const CellTree> tree_;
};

class CurvilinearGround final : public Ground {
 public:
  using Ground::Ground;

  bool is_on_earth() const override { return true; }
  Index period() const override { return period_of_rows(); }

  std::vector<LonLat> places(std::span<const Point> points) const override {
    const Corners& all = tree()->corners();
    std::vector<LonLat> found;
    for (const Point at : points) {
      const Index i = std::clamp<Index>(static_cast<Index>(at.x), 0, nx() - 1);
      const Index j = std::clamp<Index>(static_cast<Index>(at.y), 0, ny() - 1);
      const double u = at.x - static_cast<double>(i);
      const double v = at.y - static_cast<double>(j);
      const auto [a, b, c, d] = all.of_cell(i, j);
      found.push_back(to_lon_lat((1 - v) * ((1 - u) * a + u * b) + v * ((1 - u) * d + u * c)));
    }
    return found;
  }

  CellLocatorPtr locator(const MapProjection& map) const override {
    if (nx() * ny() == 0) return plane_locator(*plane().axes[1], *plane().axes[0]);
    return std::make_shared<CurvilinearLocator>(tree(), map);
  }

  std::optional<Factor> counted_once() const override {
    return for_each_plane("once", [](const Field& lon, const Field& lat, const Grid& cells) {
      std::vector<double> counted(cell_count(cells.whole()), 1);
      for (const Index cell : halo_cells(lon, lat, cells)) counted[cell] = 0;
      return counted;
    });
  }

 private:
  using PlaneValues = std::vector<double> (*)(const Field&, const Field&, const Grid&);

  /// Kept, so that a globe can turn.
  std::shared_ptr<const CellTree> tree() const {
    const std::scoped_lock lock(mutex_);
    if (!tree_)
      tree_ = std::make_shared<CellTree>(cell_corners(*longitude(), *latitude(), plane()));
    return tree_;
  }

  std::vector<Factor> own_area() const override {
    return {for_each_plane("area", [](const Field& lon, const Field& lat, const Grid& cells) {
      const Corners all = cell_corners(lon, lat, cells);
      std::vector<double> areas(all.nx * all.ny, NAN);
      in_parallel(std::ssize(areas), [&](Range part) {
        for (Index n = part.begin; n < part.end(); ++n) {
          if (all.placed[n] != 0) areas[n] = polygon_area(all.of_cell(n % all.nx, n / all.nx));
        }
      });
      return areas;
    })};
  }

  Factor for_each_plane(std::string_view name, PlaneValues values) const {
    return plane_factor(name, longitude(), latitude(), plane(), values);
  }

  /// One plane for each index of the positions' other axes, such as a cube's faces.
  static Factor plane_factor(std::string_view name, const FieldPtr& lon, const FieldPtr& lat,
                             const Grid& cells, PlaneValues values) {
    const Digest identity = Digest::of(name, lon->id(), lat->id());
    const Grid& own = lon->grid();
    for (std::size_t d = 0; d < own.rank(); ++d) {
      if (cells.position(own.axes[d]->name)) continue;
      const auto along = lat->grid().position(own.axes[d]->name);
      return stacked_factor(own, own.axes[d], identity, [=, name = std::string(name)](Index index) {
        return plane_factor(name, pinned_field(lon, d, index),
                            along ? pinned_field(lat, *along, index) : lat, cells, values);
      });
    }
    return kept_factor(cells, identity, [=] { return values(*lon, *lat, cells); });
  }

  mutable std::mutex mutex_;
  mutable std::shared_ptr<const CellTree> tree_;
};

}  // namespace

GroundPtr curvilinear_ground(FieldInfo info) {
  return std::make_shared<CurvilinearGround>(std::move(info));
}

}  // namespace sounder
