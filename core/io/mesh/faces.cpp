#include "core/io/mesh/faces.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/geo/crs.h"
#include "core/geo/sphere.h"
#include "core/io/mesh/cell_fields.h"
#include "core/io/raw/input_file.h"

namespace sounder::mesh {
namespace {

constexpr Index kMostSides = 256;

class MeanOverFaces final : public Field {
 public:
  MeanOverFaces(FieldInfo info, FieldPtr on_nodes, std::shared_ptr<const Faces> faces)
      : Field(std::move(info), Digest::of("on faces", on_nodes->id()).word()),
        on_nodes_(std::move(on_nodes)),
        faces_(std::move(faces)) {}

  void read(const Box& box, void* out) const override {
    const std::vector<std::int32_t> nodes = faces_->nodes_of(box.back());
    auto* next = static_cast<double*>(out);
    for (Box row : split_box(box, box.back().count)) {
      row.back() = {0, faces_->node_axis()->size};
      const std::vector<double> values = read_values(*on_nodes_, row);
      for (auto face = nodes.begin(); face != nodes.end(); face += faces_->sides()) {
        const auto end = std::find(face, face + faces_->sides(), -1);
        double sum = 0;
        for (auto node = face; node != end; ++node) sum += values[*node];
        *next++ = end == face ? NAN : sum / static_cast<double>(end - face);
      }
    }
  }

 private:
  FieldPtr on_nodes_;
  std::shared_ptr<const Faces> faces_;
};

}  // namespace

std::shared_ptr<const Faces> Faces::of(Stated stated) {
  return std::make_shared<Faces>(std::move(stated));
}

Faces::Faces(Stated stated) : stated_(std::move(stated)) {
  const auto refuse = [&](const Field& field, std::string_view fault) {
    io::refuse(path(), fmt::format("{} ({}) {}", field.name(), field.grid().describe(), fault));
  };
  if (stated_.longitude->grid().rank() != 1 ||
      stated_.latitude->grid().whole() != stated_.longitude->grid().whole())
    refuse(*stated_.latitude, "and its longitudes are no list of nodes");
  if (stated_.nodes->grid().rank() != 2 || sides() < 3 || sides() > kMostSides)
    refuse(*stated_.nodes, "doesn't list 3 to 256 nodes for each face");
  if (node_axis()->size > INT32_MAX || face_axis()->size > INT32_MAX)
    refuse(*stated_.nodes, "is beyond the limit of 2^31 faces or nodes");
  if (stated_.counts && stated_.counts->grid().whole() != Box{{0, face_axis()->size}})
    refuse(*stated_.counts, "doesn't give one number for each face");
}

const GeoLine& Faces::places() const {
  const std::scoped_lock lock(mutex_);
  if (!places_.empty()) return places_;
  const Box all{{0, node_axis()->size}};
  std::vector<double> east = read_values(*stated_.longitude, all);
  std::vector<double> north = read_values(*stated_.latitude, all);
  if (!stated_.crs.empty()) find_crs(stated_.crs)->to_lon_lat(east, north);
  places_.reserve(east.size());
  for (std::size_t n = 0; n < east.size(); ++n) places_.push_back({east[n], north[n]});
  return places_;
}

std::vector<std::int32_t> Faces::nodes_of(Range faces) const {
  const Index width = sides();
  const bool by_face = stated_.dimension == 0;
  const std::vector<double> stored =
      read_values(*stated_.nodes, by_face ? Box{faces, {0, width}} : Box{{0, width}, faces});
  const std::vector<double> counts =
      stated_.counts ? read_values(*stated_.counts, {faces}) : std::vector<double>();
  const auto first = static_cast<double>(stated_.first_node);
  const auto last = first + static_cast<double>(node_axis()->size - 1);
  std::vector<std::int32_t> nodes(stored.size(), -1);
  for (Index face = 0; face < faces.count; ++face) {
    std::int32_t* next = &nodes[face * width];
    for (Index n = 0; n < width && (counts.empty() || n < counts[face]); ++n) {
      const double node = stored[by_face ? face * width + n : n * faces.count + face];
      if (std::isnan(node) || (node < first && (n >= 3 || stated_.may_be_open))) continue;
      if (node < first || node > last) {
        io::refuse(path(),
                   fmt::format("{}: face {} names node {}, but the nodes are {} to {}",
                               stated_.nodes->name(), faces.begin + face, node, first, last));
      }
      *next++ = static_cast<std::int32_t>(node - first);
    }
  }
  return nodes;
}

MeshDescription Faces::as_cells(const FieldPtr& longitude, const FieldPtr& latitude) const {
  MeshDescription mesh{face_axis()->name};
  const Grid cells{{face_axis()}};
  set_corners(mesh.geometry, cells, sides(),
              [own = shared_from_this()](Range faces, bool north, double* out) {
                const GeoLine& places = own->places();
                for (const std::int32_t node : own->nodes_of(faces))
                  *out++ = node < 0 ? NAN : north ? places[node].latitude : places[node].longitude;
              });
  const auto fits = [&](const FieldPtr& own) {
    return own && own->grid().whole() == cells.whole();
  };
  if (fits(longitude) && fits(latitude) && io::lies_within(longitude->grid(), cells) &&
      io::lies_within(latitude->grid(), cells)) {
    mesh.geometry.longitude = longitude;
    mesh.geometry.latitude = latitude;
    return mesh;
  }
  set_centres(mesh.geometry, cells,
              [own = shared_from_this()](Range faces, bool north, double* out) {
                const GeoLine& places = own->places();
                const std::vector<std::int32_t> nodes = own->nodes_of(faces);
                for (auto face = nodes.begin(); face != nodes.end(); face += own->sides()) {
                  Vector sum;
                  for (auto node = face; node != face + own->sides() && *node >= 0; ++node) {
                    // Some files fill a row by repeating a node.
                    if (std::find(face, node, *node) == node) sum = sum + to_vector(places[*node]);
                  }
                  const LonLat centre = *face < 0 ? LonLat{NAN, NAN} : to_lon_lat(sum);
                  // The longitude is kept within 180° of the first node's, so that it follows the
                  // file's convention.
                  *out++ = north || *face < 0
                               ? centre.latitude
                               : wrap_longitude(centre.longitude, places[*face].longitude - 180);
                }
              });
  return mesh;
}

FieldPtr Faces::on_faces(const FieldPtr& field, const AxisPtr& faces) const {
  FieldInfo info = field->info();
  info.grid.axes.back() = faces;
  info.precision = Precision::f64;
  return std::make_shared<MeanOverFaces>(std::move(info), field, shared_from_this());
}

std::vector<MeshDescription> faces_and_nodes(const Dataset& dataset, const Faces& faces,
                                             const FieldPtr& longitude, const FieldPtr& latitude) {
  std::vector meshes{faces.as_cells(longitude, latitude)};
  const auto may_lie_on_nodes = [&](const FieldPtr& field) {
    return std::ranges::count(field->grid().axes, faces.node_axis()->size, &Axis::size) > 0;
  };
  if (std::ranges::any_of(dataset.variables, may_lie_on_nodes))
    meshes.push_back(faces.round_nodes());
  return meshes;
}

}  // namespace sounder::mesh
