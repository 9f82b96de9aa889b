// Cells whose corners are listed with their centres: CF's bounds, as ICON and CDO write them, and
// SCRIP's grid files.

#include <fmt/core.h>

#include "core/io/cell_bounds.h"
#include "core/io/cf/roles.h"
#include "core/io/mesh/meshes.h"

namespace sounder::mesh {
namespace {

/// The field of corners that belongs to `centres`; null unless it lists three or more for each
/// cell.
FieldPtr corners_of(const Dataset& dataset, const FieldInfo& centres) {
  const std::string_view bounds = attribute(centres.attributes, "bounds");
  const bool is_scrip = centres.name == "grid_center_lon" || centres.name == "grid_center_lat";
  const FieldPtr corners =
      dataset.find(is_scrip ? "grid_corner" + centres.name.substr(11) : std::string(bounds));
  const bool fits = corners && centres.grid.rank() == 1 && corners->grid().rank() == 2 &&
                    corners->grid().axes[0] == centres.grid.axes[0] &&
                    corners->grid().axes[1]->size >= 3;
  return fits ? corners : nullptr;
}

/// Sets the centres and the corners along one direction, if `field` holds them.
void take_if_listed(const Dataset& dataset, const FieldPtr& field, bool north, Geometry& geometry) {
  const FieldInfo& info = field->info();
  const bool holds_them = info.name == (north ? "grid_center_lat" : "grid_center_lon") ||
                          (north ? cf::is_latitude : cf::is_longitude)(info.name, info.attributes);
  const FieldPtr corners = holds_them ? corners_of(dataset, info) : nullptr;
  if (!corners) return;
  const std::string& units = corners->info().units;
  const double scale =
      io::is_radians(units.empty() ? info.units : units) ? 180 / std::numbers::pi : 1;
  const Index sides = corners->grid().axes[1]->size;
  (north ? geometry.latitude : geometry.longitude) =
      as_degrees(field, north, io::is_radians(info.units));
  (north ? geometry.corner_latitudes : geometry.corner_longitudes) = as_degrees(
      scale == 1 ? corners
                 : io::calibrated(corners, 1, std::vector(sides, scale), std::vector(sides, 0.0)),
      north, false);
}

}  // namespace

std::vector<MeshDescription> listed_meshes(Dataset& dataset) {
  std::map<std::string, Geometry> by_axis;
  for (const FieldPtr& field : all_fields(dataset)) {
    if (field->grid().rank() != 1) continue;
    for (const bool north : {false, true})
      take_if_listed(dataset, field, north, by_axis[field->grid().axes[0]->name]);
  }
  std::vector<MeshDescription> meshes;
  for (const auto& [axis, own] : by_axis) {
    if (!own.longitude || !own.latitude ||
        own.corner_longitudes->grid().whole() != own.corner_latitudes->grid().whole())
      continue;
    for (const FieldPtr& part :
         {own.longitude, own.latitude, own.corner_longitudes, own.corner_latitudes})
      make_auxiliary(dataset, part->name());
    meshes.push_back({axis, own});
  }
  return meshes;
}

}  // namespace sounder::mesh
