// UGRID 1.0: a variable with cf_role "mesh_topology" names the nodes and the faces.

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/geo/crs.h"
#include "core/io/cell_bounds.h"
#include "core/io/cf/roles.h"
#include "core/io/encoding.h"
#include "core/io/mesh/faces.h"

namespace sounder::mesh {
namespace {

class Topology {
 public:
  Topology(Dataset& dataset, FieldPtr topology)
      : dataset_(dataset), fields_(dataset), topology_(std::move(topology)) {}

  std::vector<MeshDescription> meshes() {
    Faces::Stated stated{dataset_.paths[0], nullptr, nullptr, named("face_node_connectivity", 0)};
    if (text("face_node_connectivity").empty()) return {};  // a network of lines
    std::tie(stated.longitude, stated.latitude) = degrees("node_coordinates");
    if (!stated.nodes || !named("node_coordinates", 1))
      return lack("its nodes or faces aren't among the files that were opened");
    if (!stated.longitude) {
      stated.longitude = named("node_coordinates", 0);
      stated.latitude = named("node_coordinates", 1);
      stated.crs = projection(*stated.longitude);
      if (stated.crs.empty())
        return lack("its nodes have neither longitudes and latitudes nor a known projection");
    }
    const FieldInfo& nodes = stated.nodes->info();
    stated.first_node = parse_integer(attribute(nodes.attributes, "start_index")).value_or(0);
    stated.dimension = nodes.grid.position(text("face_dimension")).value_or(0);
    for (const auto& [key, value] : topology_->info().attributes) {
      if (!key.ends_with("_coordinates") && !key.ends_with("_connectivity")) continue;
      for (const std::string_view word : io::words(value)) make_auxiliary(dataset_, word);
    }
    make_auxiliary(dataset_, topology_->name());
    const auto [longitude, latitude] = degrees("face_coordinates");
    return faces_and_nodes(dataset_, *Faces::of(std::move(stated)), longitude, latitude);
  }

 private:
  std::string_view text(std::string_view key) const {
    return attribute(topology_->info().attributes, key);
  }

  FieldPtr named(std::string_view key, std::size_t n) const {
    const std::vector<std::string_view> names = io::words(text(key));
    return n < names.size() ? fields_.resolve(names[n], topology_->name()) : nullptr;
  }

  /// The longitudes and the latitudes among those that an attribute lists; both or neither.
  std::pair<FieldPtr, FieldPtr> degrees(std::string_view key) const {
    std::pair<FieldPtr, FieldPtr> found;
    for (std::size_t n = 0; const FieldPtr field = named(key, n); ++n) {
      const FieldInfo& info = field->info();
      if (cf::is_longitude(info.name, info.attributes))
        found.first = as_degrees(field, false, io::is_radians(info.units));
      if (cf::is_latitude(info.name, info.attributes))
        found.second = as_degrees(field, true, io::is_radians(info.units));
    }
    return found.first && found.second ? found : std::pair<FieldPtr, FieldPtr>();
  }

  /// The coordinate system of the nodes; "" if the files name none that is understood.
  std::string projection(const Field& x) const {
    FieldPtr mapping = fields_.resolve(attribute(x.info().attributes, "grid_mapping"), x.name());
    if (!mapping) mapping = named("grid_mapping", 0);
    // Delft3D's name for it, to which only the data refer.
    if (!mapping) mapping = dataset_.find("projected_coordinate_system");
    for (const auto& [key, value] :
         mapping ? mapping->info().attributes : std::vector<Attribute>()) {
      if (!io::is_one_of(key, "crs_wkt spatial_ref wkt EPSG_code epsg proj4_params")) continue;
      std::string definition = key == "epsg" ? "EPSG:" + value : value;
      if (const auto crs = find_crs(definition); crs && crs->info().is_on_earth())
        return definition;
    }
    return "";
  }

  std::vector<MeshDescription> lack(std::string_view cause) {
    dataset_.notices.push_back(
        fmt::format("The mesh {} makes no map, since {}.", topology_->name(), cause));
    return {};
  }

  Dataset& dataset_;
  cf::FieldIndex fields_;
  FieldPtr topology_;
};

}  // namespace

std::vector<MeshDescription> ugrid_meshes(Dataset& dataset) {
  std::vector<MeshDescription> all;
  // A topology that a model's own convention has already read is auxiliary by now, and so is
  // skipped.
  for (const FieldPtr& field : std::vector(dataset.variables)) {
    if (attribute(field->info().attributes, "cf_role") == "mesh_topology")
      std::ranges::move(Topology(dataset, field).meshes(), std::back_inserter(all));
  }
  return all;
}

}  // namespace sounder::mesh
