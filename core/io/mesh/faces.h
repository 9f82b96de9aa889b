#pragma once

#include <memory>
#include <mutex>

#include "core/geo/map_types.h"
#include "core/io/mesh/meshes.h"

namespace sounder::mesh {

/// Polygons that name their corners in a list of nodes. Any thread. It reads the files when asked,
/// and throws DataError for a face that names a node out of range.
class Faces : public std::enable_shared_from_this<Faces> {
 public:
  struct Stated {
    /// For messages.
    std::string path;
    /// The positions of the nodes, in degrees; or on the map of `crs`, if that is given.
    FieldPtr longitude;
    FieldPtr latitude;
    /// For each face and corner, in either order: the number of its node.
    FieldPtr nodes;
    /// The axis of `nodes` that counts faces.
    std::size_t dimension = 0;
    /// The number of the first node. Smaller ones fill the rows of faces that have fewer corners.
    Index first_node = 0;
    /// How many corners each face has. May be null.
    FieldPtr counts = nullptr;
    /// Whether a face may lack any of its nodes, as those at the rim of a dual mesh do.
    bool may_be_open = false;
    std::string crs = {};
  };

  /// Throws DataError if the fields' shapes don't fit together.
  static std::shared_ptr<const Faces> of(Stated stated);
  explicit Faces(Stated stated);

  const AxisPtr& face_axis() const { return stated_.nodes->grid().axes[stated_.dimension]; }
  const AxisPtr& node_axis() const { return stated_.longitude->grid().axes[0]; }
  Index sides() const { return stated_.nodes->grid().axes[1 - stated_.dimension]->size; }
  const std::string& path() const { return stated_.path; }

  /// Where the nodes lie.
  const GeoLine& places() const;
  /// `sides` for each face: the numbers of its nodes from 0, and then -1.
  std::vector<std::int32_t> nodes_of(Range faces) const;

  /// The mesh for values on the faces. Without stated centres, each lies amid its corners.
  MeshDescription as_cells(const FieldPtr& longitude = nullptr,
                           const FieldPtr& latitude = nullptr) const;
  /// The mesh for values on the nodes. Each node's cell reaches to the middles of its edges and
  /// faces, so the cells cover just what the faces do. It reads all faces.
  MeshDescription round_nodes() const;
  /// A field whose last axis is the nodes', as the mean over each face's.
  FieldPtr on_faces(const FieldPtr& field, const AxisPtr& faces) const;

 private:
  Stated stated_;
  mutable std::mutex mutex_;
  mutable GeoLine places_;
};

/// The cells of the faces, and those round the nodes if any variable may lie on them.
std::vector<MeshDescription> faces_and_nodes(const Dataset& dataset, const Faces& faces,
                                             const FieldPtr& longitude, const FieldPtr& latitude);

}  // namespace sounder::mesh
