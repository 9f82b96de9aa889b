#include "core/geo/mesh/neighbourhoods.h"

#include <algorithm>

#include "core/geo/mesh/mesh_cells.h"

namespace sounder {

Neighbourhoods neighbourhoods_of(const Ground& mesh, WorkProgress& progress) {
  constexpr Index kPartCells = 1 << 12;
  const std::shared_ptr<const MeshCells> cells = mesh.mesh_cells();
  progress.take(40 * cells->size());
  const Box all = mesh.plane().whole();
  const std::vector<double> longitudes = read_broadcast(*mesh.longitude(), mesh.plane(), all);
  const std::vector<Vector> centres =
      read_vectors(*mesh.longitude(), *mesh.latitude(), mesh.plane(), all);
  const auto list_part = [&](Index part) {
    SparseWeights listed;
    std::vector<Vector> corners;
    for (Index cell = part * kPartCells; cell < std::min((part + 1) * kPartCells, cells->size());
         ++cell) {
      listed.add(cell, 0);
      const auto first = std::ssize(listed.sources);
      cells->corners(cell, corners);
      for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        for (const Index other : cells->meeting_at(cell, corner)) {
          if (length(centres[other] - centres[cell]) > 0 &&
              std::count(listed.sources.begin() + first, listed.sources.end(), other) == 0)
            listed.add(other, 0);
        }
      }
      listed.end_target();
    }
    return listed;
  };
  Neighbourhoods found;
  found.east = weights_in_parts((cells->size() + kPartCells - 1) / kPartCells, progress, list_part);
  progress.take(16 * std::ssize(found.east.sources));
  found.north = found.east;
  in_parallel(cells->size(), [&](Range part) {
    for (Index cell = part.begin; cell < part.end(); ++cell) {
      const Vector east = to_vector({wrap_longitude(longitudes[cell] + 90, 0), 0});
      const Vector north = cross(centres[cell], east);
      for (Index e = found.east.starts[cell]; e < found.east.starts[cell + 1]; ++e) {
        found.east.values[e] = kEarthRadius * dot(centres[found.east.sources[e]], east);
        found.north.values[e] = kEarthRadius * dot(centres[found.east.sources[e]], north);
      }
    }
  });
  return found;
}

}  // namespace sounder
