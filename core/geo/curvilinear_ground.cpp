#include <algorithm>
#include <mutex>

#include "core/data/repeated.h"
#include "core/geo/cell_tree.h"
#include "core/geo/ground_kinds.h"
#include "core/geo/halo.h"
#include "core/geo/sphere_locator.h"

namespace sounder {
namespace {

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
    const Corners& corners = tree()->corners();
    const Index columns = std::min<Index>(nx(), 300);
    const Index rows = std::min<Index>(ny(), 300);
    GeoLine some;
    for (Index j = 0; j <= rows; ++j) {
      const Vector* row = &corners.points[j * ny() / rows * (nx() + 1)];
      for (Index i = 0; i <= columns; ++i) some.push_back(to_lon_lat(row[i * nx() / columns]));
    }
    return std::make_shared<SphereLocator<CellTree>>(tree(), *this, some, map);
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

  /// The tree is built once and kept, since each frame of a turning globe needs it.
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
    return cached_factor(cells, identity, [=] { return values(*lon, *lat, cells); });
  }

  mutable std::mutex mutex_;
  mutable std::shared_ptr<const CellTree> tree_;
};

}  // namespace

GroundPtr curvilinear_ground(FieldInfo info) {
  return std::make_shared<CurvilinearGround>(std::move(info));
}

}  // namespace sounder
