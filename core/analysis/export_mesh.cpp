#include "core/analysis/export_mesh.h"

#include "core/geo/sphere.h"

namespace sounder {
namespace {

template <class T>
Vector vector_of(const std::array<T, 3>& own) {
  return {own[0], own[1], own[2]};
}

/// Whether most triangles face against their normals, as happens when an axis runs backwards.
bool faces_backwards(const MeshFile& file) {
  Index votes = 0;
  for (const auto& [a, b, c] : file.triangles) {
    const Vector corner = vector_of(file.positions[a]);
    const double agreement =
        dot(cross(vector_of(file.positions[b]) - corner, vector_of(file.positions[c]) - corner),
            vector_of(file.normals[a]));
    votes += agreement < 0 ? 1 : agreement > 0 ? -1 : 0;
  }
  return votes > 0;
}

MeshFile geometry_of(const SurfaceMesh& mesh) {
  MeshFile file;
  const auto& [x, y, z] = mesh.lattice.space->positions;
  file.positions.reserve(mesh.vertex_count());
  file.normals.reserve(mesh.vertex_count());
  if (mesh.triangle_count == 0) return file;
  for (const auto& [p, n] : mesh.vertices->to_vector<kernel::Vertex>()) {
    file.positions.push_back({x.origin + p[0], y.origin + p[1], z.origin + p[2]});
    file.normals.push_back({n[0], n[1], n[2]});
  }
  file.triangles = mesh.corners->to_vector<std::array<std::uint32_t, 3>>();
  if (faces_backwards(file)) {
    for (auto& triangle : file.triangles) std::swap(triangle[1], triangle[2]);
  }
  return file;
}

}  // namespace

Task<MeshFile> fetch_mesh(Session& session, MeshPtr mesh, Expr color, std::string color_name) {
  MeshFile file = geometry_of(*mesh);
  if (color) {
    std::vector<double> values = co_await fetch_values(session, mesh->cells(), color);
    file.fields.push_back({std::move(color_name), std::move(values)});
  }
  co_return file;
}

}  // namespace sounder
