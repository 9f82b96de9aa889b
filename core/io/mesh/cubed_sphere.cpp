// Six square faces along one axis, as GEOS, GEOS-Chem and FV3 write them. Their cells keep the
// three axes, and make one mesh.

#include <algorithm>
#include <mutex>

#include "core/geo/corners.h"
#include "core/io/cell_bounds.h"
#include "core/io/cf/roles.h"
#include "core/io/mesh/cell_fields.h"
#include "core/io/mesh/meshes.h"

namespace sounder::mesh {
namespace {

constexpr Index kCubeFaces = 6;

bool covers_cube(const Grid& grid) {
  return grid.rank() == 3 && grid.axes[0]->role == Role::other &&
         grid.axes[0]->size == kCubeFaces && grid.axes[1]->role == Role::y &&
         grid.axes[2]->role == Role::x && grid.axes[1]->size == grid.axes[2]->size &&
         grid.axes[1]->size > 1;
}

/// The corners of all faces, face after face and row after row. Any thread.
class CubeCorners {
 public:
  /// The positions may be those of the cells' centres, or of the corners themselves.
  CubeCorners(FieldPtr longitude, FieldPtr latitude, Index side)
      : longitude_(std::move(longitude)), latitude_(std::move(latitude)), side_(side) {}

  void write(Range cells, bool north, double* out) const {
    const GeoLine& all = places();
    for (Index cell = cells.begin; cell < cells.end(); ++cell) {
      const Index row = cell / side_;
      const Index first = (row + row / side_) * (side_ + 1) + cell % side_;
      for (const Index n : {first, first + 1, first + side_ + 2, first + side_ + 1})
        *out++ = north ? all[n].latitude : all[n].longitude;
    }
  }

 private:
  const GeoLine& places() const {
    const std::scoped_lock lock(mutex_);
    if (!places_.empty()) return places_;
    const Grid& grid = longitude_->grid();
    const std::vector<Vector> corners =
        grid.axes[2]->size > side_ ? read_vectors(*longitude_, *latitude_, grid, grid.whole())
                                   : amid_centres();
    std::ranges::transform(corners, std::back_inserter(places_), to_lon_lat);
    return places_;
  }

  /// Each face guesses the corners on its rim, and those of neighbouring faces are made one.
  std::vector<Vector> amid_centres() const {
    std::vector<Vector> all;
    std::vector<Index> rim;
    for (Index face = 0; face < kCubeFaces; ++face) {
      const FieldPtr east = pinned_field(longitude_, 0, face);
      const Corners own = cell_corners(*east, *pinned_field(latitude_, 0, face), east->grid());
      for (Index n = 0; n < std::ssize(own.points); ++n) {
        const bool on_rim = n % (side_ + 1) % side_ == 0 || n / (side_ + 1) % side_ == 0;
        if (on_rim && !own.points[n].is_missing()) rim.push_back(std::ssize(all));
        all.push_back(own.points[n]);
      }
    }
    // Corners on a rim lie over 0.8 / side radians apart.
    const double reach = 0.5 / static_cast<double>(side_);
    std::ranges::sort(rim, {}, [&](Index n) { return all[n].x; });
    const std::vector<Vector> guessed = all;
    for (const Index n : rim) {
      Vector sum;
      auto other = std::ranges::lower_bound(rim, guessed[n].x - reach, {},
                                            [&](Index own) { return guessed[own].x; });
      for (; other != rim.end() && guessed[*other].x < guessed[n].x + reach; ++other) {
        if (length(guessed[*other] - guessed[n]) < reach) sum = sum + guessed[*other];
      }
      all[n] = normalised(sum);
    }
    return all;
  }

  FieldPtr longitude_;
  FieldPtr latitude_;
  Index side_;
  mutable std::mutex mutex_;
  mutable GeoLine places_;
};

/// Whether the middles of six faces lie as far apart as a cube's, unlike those of six nests.
bool surrounds_globe(const Field& longitude, const Field& latitude) {
  const Index middle = longitude.grid().axes[1]->size / 2;
  const auto at = read_vectors(longitude, latitude, longitude.grid(),
                               {{0, kCubeFaces}, {middle, 1}, {middle, 1}});
  return std::ranges::any_of(at, [&](const Vector& own) { return dot(own, at[0]) < 0; });
}

}  // namespace

std::vector<MeshDescription> cubed_spheres(Dataset& dataset) {
  // The positions, by the length of a face's side. GEOS files have those of the corners too, whose
  // sides are one longer.
  std::map<Index, Geometry> found;
  for (const FieldPtr& field : all_fields(dataset)) {
    const FieldInfo& info = field->info();
    if (!covers_cube(info.grid)) continue;
    Geometry& own = found[info.grid.axes[1]->size];
    if (!own.longitude && cf::is_longitude(info.name, info.attributes)) own.longitude = field;
    if (!own.latitude && cf::is_latitude(info.name, info.attributes)) own.latitude = field;
  }
  std::erase_if(found, [](const auto& entry) {
    const Geometry& own = entry.second;
    return !own.longitude || !own.latitude ||
           own.longitude->grid().axes != own.latitude->grid().axes;
  });
  if (found.empty()) return {};
  const auto in_degrees = [](const Geometry& stored) {
    return Geometry{
        as_degrees(stored.longitude, false, io::is_radians(stored.longitude->info().units)),
        as_degrees(stored.latitude, true, io::is_radians(stored.latitude->info().units))};
  };
  const auto& [side, centres] = *found.begin();
  MeshDescription mesh{centres.longitude->grid().axes[0]->name, in_degrees(centres)};
  Geometry& geometry = mesh.geometry;
  if (!surrounds_globe(*geometry.longitude, *geometry.latitude)) return {};
  make_auxiliary(dataset, "contacts anchor");
  const FieldPtr east = io::cell_bounds(dataset, centres.longitude->info());
  const FieldPtr north = io::cell_bounds(dataset, centres.latitude->info());
  const Box listed{{0, kCubeFaces}, {0, side}, {0, side}, {0, 4}};
  if (east && north && east->grid().whole() == listed && north->grid().whole() == listed) {
    geometry.corner_longitudes =
        as_degrees(east, false, io::is_radians(centres.longitude->info().units));
    geometry.corner_latitudes =
        as_degrees(north, true, io::is_radians(centres.latitude->info().units));
    return {mesh};
  }
  const Geometry source = found.contains(side + 1) ? in_degrees(found.at(side + 1)) : geometry;
  set_corners(geometry, centres.longitude->grid(), 4,
              std::bind_front(&CubeCorners::write, std::make_shared<CubeCorners>(
                                                       source.longitude, source.latitude, side)));
  return {mesh};
}

}  // namespace sounder::mesh
