// MPAS: values lie in Voronoi cells, and in the triangles between their centres.

#include "core/base/text.h"
#include "core/io/mesh/faces.h"
#include "core/io/models/family.h"

namespace sounder::mesh {
namespace {

constexpr std::string_view kMpasGrid =
    "latCell lonCell xCell yCell zCell indexToCellID latEdge lonEdge xEdge yEdge zEdge "
    "indexToEdgeID latVertex lonVertex xVertex yVertex zVertex indexToVertexID cellsOnCell "
    "edgesOnCell verticesOnCell nEdgesOnCell edgesOnEdge cellsOnEdge verticesOnEdge nEdgesOnEdge "
    "cellsOnVertex edgesOnVertex boundaryVertex angleEdge dcEdge dvEdge weightsOnEdge "
    "kiteAreasOnVertex maxLevelCell refBottomDepth restingThickness";

/// The ocean's levels have the depths of their bottoms at rest.
void set_mpas_levels(Dataset& dataset) {
  const AxisPtr levels = dataset.find_axis("nVertLevels");
  if (!levels) return;
  Axis axis = *levels;
  axis.role = Role::z;
  const FieldPtr bottoms = dataset.find("refBottomDepth");
  if (bottoms && bottoms->grid().whole() == Box{{0, axis.size}}) {
    axis.bounds = read_values(*bottoms, bottoms->grid().whole());
    axis.bounds.insert(axis.bounds.begin(), 0);
    axis.values.clear();
    for (Index k = 0; k < axis.size; ++k)
      axis.values.push_back((axis.bounds[k] + axis.bounds[k + 1]) / 2);
    axis.long_name = "depth";
    axis.units = "m";
    axis.points_down = true;
  }
  models::set_axis(dataset, std::move(axis));
}

void describe_mpas_cells(models::Cells& cells) {
  const auto fitting = [&](std::string_view names) {
    for (const std::string_view name : io::words(names)) {
      FieldPtr field = cells.dataset.find(name);
      if (field && io::lies_within(field->grid(), cells.info.grid)) return field;
    }
    return FieldPtr();
  };
  const AxisPtr z = cells.info.grid.find(Role::z);
  if (!z) return;
  if (const FieldPtr own =
          fitting("layerThickness timeMonthly_avg_layerThickness restingThickness"))
    cells.info.geometry.thickness =
        cells.derive("thickness", "m", {own}, [](auto at) { return at[0]; });
  if (const FieldPtr wet = fitting("maxLevelCell")) {
    cells.mask = cells.derive("wet", "", {wet, index_field(z)},
                              [](auto at) { return at[1] < at[0] ? 1.0 : 0.0; });
  }
}

}  // namespace

std::vector<MeshDescription> mpas_meshes(Dataset& dataset) {
  const auto has = [&](const char* name) { return dataset.find(name) != nullptr; };
  if (!std::ranges::all_of(
          std::array{"lonCell", "latCell", "lonVertex", "latVertex", "verticesOnCell"}, has))
    return {};
  if (to_lower(attribute(dataset.attributes, "on_a_sphere")).starts_with("no")) {
    dataset.notices.emplace_back("This MPAS mesh is planar, so it makes no map.");
    return {};
  }
  set_mpas_levels(dataset);
  make_auxiliary(dataset, kMpasGrid);
  const auto degrees = [&](const std::string& name) {
    return as_degrees(dataset.find(name), name.starts_with("lat"), true);
  };
  const auto polygons = [&](const std::string& centres, const std::string& corners,
                            Faces::Stated own) {
    own.path = dataset.paths[0];
    own.longitude = degrees("lon" + corners);
    own.latitude = degrees("lat" + corners);
    own.first_node = 1;
    return Faces::of(std::move(own))->as_cells(degrees("lon" + centres), degrees("lat" + centres));
  };
  std::vector meshes{
      polygons("Cell", "Vertex",
               {.nodes = dataset.find("verticesOnCell"), .counts = dataset.find("nEdgesOnCell")})};
  meshes[0].describe = describe_mpas_cells;
  if (const FieldPtr triangles = dataset.find("cellsOnVertex"))
    meshes.push_back(polygons("Vertex", "Cell", {.nodes = triangles, .may_be_open = true}));
  return meshes;
}

}  // namespace sounder::mesh
