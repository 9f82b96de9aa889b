#include <mutex>

#include "core/geo/ground_kinds.h"
#include "core/geo/mesh/mesh_cells.h"
#include "core/geo/sphere_locator.h"

namespace sounder {
namespace {

/// Maps, sections and weights each make a ground of their own, and share one copy of its polygons
/// for as long as any of them is kept.
std::shared_ptr<const MeshCells> shared_cells(const Field& longitudes, const Field& latitudes) {
  static std::mutex mutex;
  static std::map<std::uint64_t, std::weak_ptr<const MeshCells>> known;
  const std::scoped_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const MeshCells> cells = known[longitudes.id()].lock();
  if (!cells) known[longitudes.id()] = cells = std::make_shared<MeshCells>(longitudes, latitudes);
  return cells;
}

class MeshGround final : public Ground {
 public:
  using Ground::Ground;

  bool is_on_earth() const override { return true; }

  std::shared_ptr<const MeshCells> mesh_cells() const override {
    const std::scoped_lock lock(mutex_);
    if (!cells_) cells_ = shared_cells(*corner_longitudes(), *corner_latitudes());
    return cells_;
  }

  CellLocatorPtr locator(const MapProjection& map) const override {
    return std::make_shared<SphereLocator<MeshCells>>(mesh_cells(), *this, some_places(), map);
  }

  /// The corners of a coarse mesh leave gaps between their meridians that its cells cover.
  GeoRange range() const override {
    const GeoRange own = Ground::range();
    MeshCells::Cursor cursor;
    const LonLat beyond{(own.west + own.east) / 2 + 180, (own.south + own.north) / 2};
    const bool goes_round = mesh_cells()->find(to_vector(beyond), cursor) >= 0;
    if (goes_round) return {-180, 180, own.south, own.north};
    if (own.east - own.west >= 360) return own;
    // `Ground::range` is in whole degrees, which is too coarse for a mesh of an estuary.
    GeoRange exact{INFINITY, -INFINITY, own.south, own.north};
    for (const LonLat at : some_places())
      exact.include({wrap_longitude(at.longitude, own.west), at.latitude});
    return exact;
  }

 private:
  GeoLine some_places() const override { return mesh_cells()->some_corners(); }

  mutable std::mutex mutex_;
  mutable std::shared_ptr<const MeshCells> cells_;
};

}  // namespace

GroundPtr mesh_ground(FieldInfo info) { return std::make_shared<MeshGround>(std::move(info)); }

}  // namespace sounder
