#pragma once

#include "core/io/models/cells.h"
#include "core/io/open.h"

namespace sounder::mesh {

/// The cells along one axis, as the files describe them.
struct MeshDescription {
  /// The name of that axis.
  std::string axis;
  /// The centres, the corners and perhaps the areas.
  Geometry geometry;
  /// Supplies the depths, thicknesses and mask of a field on it. May be empty.
  std::function<void(models::Cells&)> describe = nullptr;
};

/// Finds the meshes of all the files of a data set, and marks their axes. If a variable seems to
/// lie on a mesh that the files don't describe, a notice says what is needed. Throws DataError, and
/// UsageError if `stated` fits no axis.
std::vector<MeshDescription> find_meshes(Dataset& dataset, StatedMesh stated);

// The conventions, each in a file of its own and in the table in meshes.cpp. They may amend axes,
// and take the variables that describe the mesh out of the list of data.
std::vector<MeshDescription> ugrid_meshes(Dataset& dataset);
std::vector<MeshDescription> mpas_meshes(Dataset& dataset);
std::vector<MeshDescription> fesom_meshes(Dataset& dataset);
std::vector<MeshDescription> fvcom_meshes(Dataset& dataset);
std::vector<MeshDescription> listed_meshes(Dataset& dataset);
std::vector<MeshDescription> cubed_spheres(Dataset& dataset);

/// The variables, and then the auxiliary fields.
std::vector<FieldPtr> all_fields(const Dataset& dataset);
/// Moves variables to the auxiliary fields. `names` are separated by spaces.
void make_auxiliary(Dataset& dataset, std::string_view names);
/// `field` in degrees east or north. It is converted if it is in `radians`.
FieldPtr as_degrees(const FieldPtr& field, bool north, bool radians);

}  // namespace sounder::mesh
