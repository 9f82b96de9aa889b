// FVCOM: triangles, with tracers on the nodes and the flow on the faces, on sigma layers that may
// differ from node to node.

#include "core/io/mesh/faces.h"
#include "core/io/models/family.h"

namespace sounder::mesh {
namespace {

constexpr std::string_view kFvcomGrid =
    "fvcom_mesh x y lon lat xc yc lonc latc siglay siglev siglay_center siglev_center h_center nv "
    "nbe ntsn nbsn ntve nbve a1u a2u aw0 awx awy art1 art2 partition nprocs iint Itime Itime2";

void describe_fvcom_cells(models::Cells& cells, const Faces& faces) {
  const AxisPtr z = cells.info.grid.find(Role::z);
  const AxisPtr mesh = cells.info.grid.mesh();
  const auto term = [&](const std::string& name) -> FieldPtr {
    FieldPtr field = cells.dataset.find(name);
    if (!field || field->grid().rank() == 0 ||
        field->grid().axes.back()->name != faces.node_axis()->name)
      return nullptr;
    return mesh->name == faces.node_axis()->name ? field : faces.on_faces(field, mesh);
  };
  const FieldPtr sigma = z ? term(z->name) : nullptr;
  const FieldPtr floor = term("h");
  if (!sigma || !floor || !io::lies_within(sigma->grid(), cells.info.grid)) return;
  std::vector column{floor};
  if (const FieldPtr surface = term("zeta");
      surface && io::lies_within(surface->grid(), cells.info.grid))
    column.push_back(surface);
  // Each formula is given its own terms, then the floor, and then perhaps the surface.
  const auto with_column = [&](std::vector<FieldPtr> own) {
    own.insert(own.end(), column.begin(), column.end());
    return own;
  };
  cells.info.geometry.depth = cells.derive("depth", "m", with_column({sigma}), [](auto at) {
    const double surface = at.size() > 2 ? at[2] : 0;
    return -(surface + at[0] * (at[1] + surface));
  });
  const FieldPtr levels = z->name == "siglay" ? term("siglev") : nullptr;
  if (!levels || levels->grid().rank() != 2 || levels->grid().axes[0]->size != z->size + 1) return;
  cells.info.geometry.thickness = cells.derive(
      "thickness", "m", with_column({io::shifted(levels, 0, z, 0), io::shifted(levels, 0, z, 1)}),
      [](auto at) { return (at[0] - at[1]) * (at[2] + (at.size() > 3 ? at[3] : 0)); });
}

}  // namespace

std::vector<MeshDescription> fvcom_meshes(Dataset& dataset) {
  const FieldPtr listed = dataset.find("nv");
  if (!listed || !listed->grid().position("nele") || !dataset.find("lon") || !dataset.find("lat"))
    return {};
  for (const char* name : {"siglay", "siglev"}) {
    if (const AxisPtr levels = dataset.find_axis(name))
      models::set_axis(dataset,
                       {.name = name, .size = levels->size, .role = Role::z, .points_down = true});
    std::erase_if(dataset.notices, [&](const std::string& own) { return own.starts_with(name); });
  }
  make_auxiliary(dataset, kFvcomGrid);
  const auto degrees = [&](const std::string& name) {
    const FieldPtr field = dataset.find(name);
    return field ? as_degrees(field, name.starts_with("lat"), false) : nullptr;
  };
  const auto faces = Faces::of({dataset.paths[0], degrees("lon"), degrees("lat"),
                                dataset.find("nv"), listed->grid().position("nele").value(), 1});
  std::vector<MeshDescription> meshes =
      faces_and_nodes(dataset, *faces, degrees("lonc"), degrees("latc"));
  for (MeshDescription& own : meshes)
    own.describe = [faces](models::Cells& cells) { describe_fvcom_cells(cells, *faces); };
  return meshes;
}

}  // namespace sounder::mesh
