#include "core/io/mesh/meshes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/geo/weights.h"
#include "core/io/cf/points.h"
#include "core/io/cf/roles.h"
#include "core/io/edit.h"
#include "core/io/encoding.h"
#include "core/io/mesh/healpix.h"

namespace sounder::mesh {
namespace {

/// The first convention that describes an axis wins, so those that know a model come before UGRID's
/// and CF's.
constexpr std::array kConventions{mpas_meshes,  fesom_meshes,  fvcom_meshes,
                                  ugrid_meshes, cubed_spheres, listed_meshes};

bool is_used(const Dataset& dataset, const std::string& axis) {
  return std::ranges::any_of(dataset.variables, [&](const FieldPtr& field) {
    return field->grid().position(axis).has_value();
  });
}

/// Whether an axis may count the cells of a mesh that is described under another name.
bool lacks_places(const Dataset& dataset, const Axis& axis,
                  const std::vector<MeshDescription>& meshes) {
  if (axis.role != Role::other || axis.is_mesh || !is_used(dataset, axis.name)) return false;
  return std::ranges::none_of(all_fields(dataset), [&](const FieldPtr& field) {
    const Grid& grid = field->grid();
    const auto has = [&](const MeshDescription& own) {
      return grid.position(own.axis).has_value();
    };
    return grid.position(axis.name) && (grid.find(Role::x) || std::ranges::any_of(meshes, has) ||
                                        cf::is_longitude(field->name(), field->info().attributes));
  });
}

/// A file of data may call the cells otherwise than the mesh's file does: ncol for nMesh2_face.
void match_axes_by_size(const Dataset& dataset, std::vector<MeshDescription>& meshes) {
  const std::vector<MeshDescription> described = meshes;
  for (const AxisPtr& axis : dataset.axes) {
    const auto fits = [&](const MeshDescription& own) {
      const Grid& cells = own.geometry.longitude->grid();
      return cells.rank() == 1 && cells.axes[0]->size == axis->size;
    };
    if (std::ranges::count_if(described, fits) != 1 || !lacks_places(dataset, *axis, described))
      continue;
    MeshDescription lent = *std::ranges::find_if(described, fits);
    for (const auto part : kGeometryParts) {
      FieldPtr& field = lent.geometry.*part;
      if (!field) continue;
      FieldInfo info = field->info();
      info.grid.axes[0] = axis;
      field = io::redescribed(field, std::move(info));
    }
    meshes.push_back({axis->name, std::move(lent.geometry)});
  }
}

void mark_axes(Dataset& dataset, std::vector<MeshDescription>& meshes) {
  std::map<std::string, AxisPtr> marked;
  for (const MeshDescription& own : meshes) {
    Axis axis = *dataset.find_axis(own.axis);
    axis.role = Role::other;
    axis.points_down = false;
    axis.is_mesh = true;
    marked[own.axis] = std::make_shared<const Axis>(std::move(axis));
  }
  io::replace_axes(dataset, marked);
  for (MeshDescription& own : meshes) {
    for (const auto part : kGeometryParts) {
      FieldPtr& field = own.geometry.*part;
      if (!field) continue;
      FieldInfo info = field->info();
      info.grid.axes[info.grid.position(own.axis).value()] = marked[own.axis];
      field = io::redescribed(field, std::move(info));
    }
  }
}

/// What would place the cells along an axis; "" if nothing suggests that they are a mesh's.
std::string what_is_needed(const Dataset& dataset, const FieldInfo& info, const Axis& axis) {
  const auto global = [&](const char* key) { return attribute(dataset.attributes, key); };
  if (!global("FESOM_model").empty() || axis.name == "nod2")
    return "open fesom.mesh.diag.nc together with this file";
  if (const std::string_view uri = global("grid_file_uri"); !uri.empty())
    return fmt::format("open {} together with this file", uri.substr(uri.rfind('/') + 1));
  if (io::is_one_of(axis.name, "nCells nVertices"))
    return "open the run's mesh, init or restart file together with this one";
  const std::string_view named = attribute(info.attributes, "mesh");
  if (!named.empty())
    return fmt::format("open the file that holds {} together with this one", named);
  const bool sounds_like_mesh =
      io::is_one_of(io::lower_alnum(axis.name),
                    "cell cells ncell ncells ncol nface nnode nele elem npix pixel values");
  if (healpix_side(axis.size) >= (sounds_like_mesh ? 1 : 16)) {
    return "if it is HEALPix, give --mesh healpix:nested or --mesh healpix:ring (in the window, "
           "under File → Information and Corrections); else open its file together with this one";
  }
  return sounds_like_mesh ? "open the file of its grid together with this one" : "";
}

void tell_of_absent_meshes(Dataset& dataset, const std::vector<MeshDescription>& meshes) {
  if (cf::holds_features(dataset)) return;
  for (const AxisPtr& axis : dataset.axes) {
    if (!lacks_places(dataset, *axis, meshes)) continue;
    const FieldPtr user = *std::ranges::find_if(dataset.variables, [&](const FieldPtr& own) {
      return own->grid().position(axis->name).has_value();
    });
    const std::string needed = what_is_needed(dataset, user->info(), *axis);
    if (needed.empty()) continue;
    dataset.tell(axis->name, fmt::format("There is no map, since the mesh along {} is absent: {}.",
                                         axis->name, needed));
  }
}

/// Adds the variable cell_area, so that a file with only a mesh has something to show.
void add_cell_areas(Dataset& dataset, const MeshDescription& mesh) {
  const FieldInfo cells{.grid = mesh.geometry.longitude->grid(), .geometry = mesh.geometry};
  const FieldPtr area = cell_area(cells);
  FieldInfo info = area->info();
  info.name = "cell_area";
  if (!dataset.find(info.name)) dataset.variables.push_back(io::redescribed(area, std::move(info)));
}

}  // namespace

std::vector<FieldPtr> all_fields(const Dataset& dataset) {
  std::vector<FieldPtr> all = dataset.variables;
  all.insert(all.end(), dataset.auxiliary.begin(), dataset.auxiliary.end());
  return all;
}

void make_auxiliary(Dataset& dataset, std::string_view names) {
  std::erase_if(dataset.variables, [&](const FieldPtr& field) {
    const bool is_named = io::is_one_of(field->name(), names);
    if (is_named) dataset.auxiliary.push_back(field);
    return is_named;
  });
}

FieldPtr as_degrees(const FieldPtr& field, bool north, bool radians) {
  FieldInfo info = field->info();
  info.units = north ? "degrees_north" : "degrees_east";
  info.attributes = {{"standard_name", north ? "latitude" : "longitude"}};
  if (!radians) return io::redescribed(field, std::move(info));
  return io::derived("degrees", std::move(info), {field},
                     [](std::span<const double> at) { return at[0] / kDegree; });
}

std::vector<MeshDescription> find_meshes(Dataset& dataset, StatedMesh stated) {
  std::vector<MeshDescription> meshes = healpix_meshes(dataset, stated);
  for (const auto convention : kConventions) {
    for (MeshDescription& own : convention(dataset)) {
      const AxisPtr axis = dataset.find_axis(own.axis);
      if (axis && axis->size > 0 && !axis->is_mesh &&
          std::ranges::count(meshes, own.axis, &MeshDescription::axis) == 0)
        meshes.push_back(std::move(own));
    }
  }
  match_axes_by_size(dataset, meshes);
  mark_axes(dataset, meshes);
  tell_of_absent_meshes(dataset, meshes);
  const auto has_data = [&](const MeshDescription& own) { return is_used(dataset, own.axis); };
  if (!meshes.empty() && std::ranges::none_of(meshes, has_data)) add_cell_areas(dataset, meshes[0]);
  return meshes;
}

}  // namespace sounder::mesh
