#include "core/geo/ground.h"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>

#include "core/base/error.h"
#include "core/data/broadcast.h"
#include "core/geo/ground_kinds.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

bool has_places(const Geometry& geometry, const Axis& x, const Axis& y) {
  const auto varies_along = [&](const Axis& axis) {
    return geometry.longitude->grid().position(axis.name) ||
           geometry.latitude->grid().position(axis.name);
  };
  return geometry.longitude && geometry.latitude && varies_along(x) && varies_along(y);
}

/// The axes of a mesh, if the field has them all and its cells have corners; else none.
Grid mesh_plane(const FieldInfo& info) {
  const FieldPtr& corners = info.geometry.corner_longitudes;
  const Grid plane = corners ? corners->grid().horizontal() : Grid();
  const bool is_whole = plane.mesh() && plane.rank() + 1 == corners->grid().rank() &&
                        std::ranges::all_of(plane.axes, [&](const AxisPtr& axis) {
                          return info.grid.position(axis->name).has_value();
                        });
  return is_whole ? plane : Grid();
}

AxisPtr as_axis(const Field& coordinate, const AxisPtr& along, std::string name,
                std::string units) {
  const Grid line{{along}};
  return std::make_shared<Axis>(Axis{.name = std::move(name),
                                     .size = along->size,
                                     .role = along->role,
                                     .units = std::move(units),
                                     .values = read_broadcast(coordinate, line, line.whole())});
}

Projection default_kind(const GeoRange& range) {
  const bool circumpolar = range.east - range.west >= 270;
  const auto is_cap = [&](double rim, double top) {
    return rim >= 25 && (top >= 80 || circumpolar);
  };
  if (is_cap(range.south, range.north)) return Projection::north_polar;
  if (is_cap(-range.north, -range.south)) return Projection::south_polar;
  return Projection::plate_carree;
}

}  // namespace

bool is_geographic(const FieldInfo& info) {
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  if (mesh_plane(info).rank() > 0) return true;
  return x && y && (has_places(info.geometry, *x, *y) || (is_longitude(*x) && is_latitude(*y)));
}

GroundPtr Ground::of(const FieldInfo& info, const Scope& at) {
  FieldInfo own{.name = info.name, .grid = info.grid, .geometry = geometry_on(info)};
  Geometry& geometry = own.geometry;
  if (!is_geographic(own)) return std::make_shared<Ground>(std::move(own));
  const AxisPtr x = own.grid.find(Role::x);
  const AxisPtr y = own.grid.find(Role::y);
  if (const Grid mesh = mesh_plane(own);
      mesh.rank() > 0 && (mesh.rank() == 1 || !at.contains(mesh.axes[0]->name)))
    return mesh_ground(std::move(own));
  if (!has_places(geometry, *x, *y)) {
    geometry.longitude = geometry.latitude = nullptr;
    return rectilinear_ground(std::move(own), x, y);
  }
  for (const auto& [name, range] : at) {
    if (name != x->name && name != y->name) geometry = pinned_geometry(geometry, name, range.begin);
  }
  const MapPlacement* map = geometry.projection.get();
  if (map != nullptr && map->gives_positions && map->x_axis == x->name && map->y_axis == y->name)
    return projected_ground(std::move(own));
  if (geometry.longitude->grid().position(y->name) || geometry.latitude->grid().position(x->name))
    return curvilinear_ground(std::move(own));
  AxisPtr meridians = as_axis(*geometry.longitude, x, "Longitude", "degrees_east");
  AxisPtr parallels = as_axis(*geometry.latitude, y, "Latitude", "degrees_north");
  return rectilinear_ground(std::move(own), std::move(meridians), std::move(parallels));
}

Ground::Ground(FieldInfo info) : info_(std::move(info)), plane_(mesh_plane(info_)) {
  const AxisPtr x = info_.grid.find(Role::x);
  const AxisPtr y = info_.grid.find(Role::y);
  if (x && y && !is_mesh()) plane_ = {{y, x}};
}

Index Ground::ny() const {
  Box rows = plane_.whole();
  rows.at(rows.size() - 1).count = 1;
  return cell_count(rows);
}

FieldPtr Ground::longitude() const {
  if (info_.geometry.longitude) return info_.geometry.longitude;
  const AxisPtr x = info_.grid.find(Role::x);
  return x && is_longitude(*x) ? coordinate_field(x) : nullptr;
}

FieldPtr Ground::latitude() const {
  if (info_.geometry.latitude) return info_.geometry.latitude;
  const AxisPtr y = info_.grid.find(Role::y);
  return y && is_latitude(*y) ? coordinate_field(y) : nullptr;
}

std::vector<LonLat> Ground::places(std::span<const Point> points) const {
  return std::vector<LonLat>(points.size(), {NAN, NAN});
}

CellLocatorPtr Ground::locator(const MapProjection& /*map*/) const {
  throw DataError(fmt::format("{} has no longitudes and latitudes", info_.name));
}

GeoLine Ground::some_places() const {
  GeoLine places;
  const Index rows = std::min<Index>(ny(), 48);
  for (Index n = 0; n < rows; ++n) {
    const Box row{{n * (ny() - 1) / std::max<Index>(rows - 1, 1), 1}, {0, nx()}};
    const auto lon = read_broadcast(*longitude(), plane_, row);
    const auto lat = read_broadcast(*latitude(), plane_, row);
    for (Index i = 0; i < nx(); ++i) places.push_back({lon[i], lat[i]});
  }
  return places;
}

GeoRange Ground::range() const {
  GeoRange stored{INFINITY, -INFINITY, INFINITY, -INFINITY};
  std::bitset<360> taken;
  for (const LonLat place : some_places()) {
    if (to_vector(place).is_missing()) continue;
    stored.include(place);
    taken.set(static_cast<std::size_t>(wrap_longitude(place.longitude, 0)) % 360);
  }
  if (taken.none()) return {-180, 180, -90, 90};
  int widest = 0;
  int after_widest = 0;
  for (int degree = 0, gap = 0; degree < 720; ++degree) {
    gap = taken[degree % 360] ? 0 : gap + 1;
    if (gap > widest) {
      widest = gap;
      after_widest = degree + 1;
    }
  }
  if (widest <= 20) {
    const double middle = 20 * std::round((stored.west + stored.east) / 40);
    return {middle - 180, middle + 180, stored.south, stored.north};
  }
  const double west = wrap_longitude(after_widest, std::floor(stored.west));
  return {west, west + 360 - widest, stored.south, stored.north};
}

MapProjection Ground::default_map(std::optional<Projection> kind) const {
  const GeoRange own = range();
  return map_for(own, kind.value_or(default_kind(own)));
}

Index Ground::period_of_rows() const {
  constexpr Index kMostRepeated = 4;
  constexpr Index kRows = 7;
  if (nx() < 2 * kMostRepeated || ny() == 0) return 0;
  std::map<Index, int> votes;
  for (Index n = 1; n <= kRows; ++n) {
    const auto read = [&](Range columns) {
      return read_vectors(*longitude(), *latitude(), plane_,
                          {{n * ny() / (kRows + 1), 1}, columns});
    };
    const std::vector<Vector> first = read({0, 2});
    const std::vector<Vector> last = read({nx() - kMostRepeated, kMostRepeated});
    const double step = length(first[1] - first[0]);
    if (!(step > 0) || last.back().is_missing()) continue;
    const double gap = length(last.back() - first[0]);
    Index turn = gap < 1.5 * step && length(last.back() - first[1]) > gap ? nx() : 0;
    for (Index k = 0; k < kMostRepeated; ++k) {
      if (length(last[k] - first[0]) < 0.1 * step) turn = nx() - kMostRepeated + k;
    }
    ++votes[turn];
  }
  const auto most = std::ranges::max_element(votes, {}, [](auto& vote) { return vote.second; });
  return most == votes.end() ? 0 : most->first;
}

Digest Ground::key() const {
  Digest key = Digest::of("ground", stagger()[0], stagger()[1]);
  for (const AxisPtr& axis : plane_.axes) key.add(coordinate_field(axis)->id(), axis->units);
  for (const FieldPtr& part :
       {info_.geometry.longitude, info_.geometry.latitude, corner_longitudes(), corner_latitudes()})
    key.add(part ? part->id() : 0);
  return key;
}

}  // namespace sounder
