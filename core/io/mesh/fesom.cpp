// FESOM 2: triangles in fesom.mesh.diag.nc, with tracers on the nodes and the flow on the faces.

#include "core/io/mesh/faces.h"
#include "core/io/models/family.h"

namespace sounder::mesh {
namespace {

constexpr std::string_view kFesomGrid =
    "fesom_mesh elem_area nlevels_nod2D nlevels nod_in_elem2D_num nod_part elem_part "
    "zbar_e_bottom zbar_n_bottom lon lat nod_area face_nodes elements edge_nodes edges face_edges "
    "face_links edge_face_links edge_tri nod_in_elem2D edge_cross_dxdy gradient_sca_x "
    "gradient_sca_y";

/// The layers nz1 lie between the levels nz.
void set_fesom_layers(Dataset& dataset) {
  const AxisPtr levels = dataset.find_axis("nz");
  const AxisPtr layers = dataset.find_axis("nz1");
  if (!levels || !layers || levels->size != layers->size + 1 || levels->values.empty()) return;
  Axis axis = *layers;
  axis.units = "m";
  axis.bounds = levels->values;
  for (Index k = 0; k < std::ssize(axis.values); ++k) {
    if ((axis.values[k] - axis.bounds[k]) * (axis.bounds[k + 1] - axis.values[k]) <= 0) return;
  }
  models::set_axis(dataset, std::move(axis));
}

/// `name` counts the levels of each column, which are one more than its layers. Below them the
/// model writes zeros.
void mask_below_floor(models::Cells& cells, const char* name) {
  const FieldPtr levels = cells.dataset.find(name);
  const AxisPtr z = cells.info.grid.find(Role::z);
  if (!levels || !z || !cells.is_on("nz nz1") || !io::lies_within(levels->grid(), cells.info.grid))
    return;
  const double spare = z->name == "nz1" ? 1 : 0;
  cells.mask = cells.derive("wet " + z->name, "", {levels, index_field(z)},
                            [spare](auto at) { return at[1] < at[0] - spare ? 1.0 : 0.0; });
}

}  // namespace

std::vector<MeshDescription> fesom_meshes(Dataset& dataset) {
  const char* name = dataset.find("face_nodes") ? "face_nodes" : "elements";
  if (!dataset.find("nlevels_nod2D") || !dataset.find(name) || !dataset.find("lon") ||
      !dataset.find("lat"))
    return {};
  set_fesom_layers(dataset);
  make_auxiliary(dataset, kFesomGrid);
  const auto faces =
      Faces::of({dataset.paths[0], as_degrees(dataset.find("lon"), false, false),
                 as_degrees(dataset.find("lat"), true, false), dataset.find(name), 1, 1});
  std::vector<MeshDescription> meshes = faces_and_nodes(dataset, *faces, nullptr, nullptr);
  for (MeshDescription& own : meshes) {
    const char* levels = own.axis == faces->face_axis()->name ? "nlevels" : "nlevels_nod2D";
    own.describe = [levels](models::Cells& cells) { mask_below_floor(cells, levels); };
  }
  return meshes;
}

}  // namespace sounder::mesh
