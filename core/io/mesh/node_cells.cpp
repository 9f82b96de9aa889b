// The cells round the nodes of a mesh: its median dual.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/geo/sphere.h"
#include "core/io/mesh/cell_fields.h"
#include "core/io/mesh/faces.h"
#include "core/io/raw/input_file.h"

namespace sounder::mesh {
namespace {

constexpr Index kMostFacesAtNode = 1024;

class NodeCells {
 public:
  explicit NodeCells(std::shared_ptr<const Faces> faces)
      : faces_(std::move(faces)), starts_(faces_->node_axis()->size + 1) {
    for (const Box& part : split_box({{0, faces_->face_axis()->size}}, 1 << 18)) {
      const std::vector<std::int32_t> own = faces_->nodes_of(part[0]);
      nodes_.insert(nodes_.end(), own.begin(), own.end());
    }
    for (Index face = 0; face < faces_->face_axis()->size; ++face) {
      drop_repeated_nodes(face);
      for (const std::int32_t node : nodes_of(face)) ++starts_[node + 1];
    }
    const auto most = std::ranges::max_element(starts_);
    if (*most > kMostFacesAtNode) {
      io::refuse(faces_->path(), fmt::format("{} faces meet at node {}, and the limit is {}", *most,
                                             most - starts_.begin() - 1, kMostFacesAtNode));
    }
    // Two corners for each face, and two more for each of up to two gaps between them.
    sides_ = 2 * *most + 4;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  Index sides() const { return sides_; }

  void write(Range nodes, bool north, double* out) const {
    prepare();
    std::vector<Wedge> wedges;
    std::vector<Vector> corners;
    for (Index node = nodes.begin; node < nodes.end(); ++node) {
      find_corners(node, wedges, corners);
      corners.resize(sides_, kNowhere);
      for (const Vector& at : corners) {
        *out++ = at.is_missing() ? NAN
                 : north         ? std::atan2(at.z, std::sqrt(at.x * at.x + at.y * at.y)) / kDegree
                                 : std::atan2(at.y, at.x) / kDegree;
      }
    }
  }

 private:
  /// The part of a face at one node, anticlockwise from the edge to one neighbour to another's.
  struct Wedge {
    std::int32_t from;
    std::int32_t to;
    Vector middle;
  };

  void drop_repeated_nodes(Index face) {
    const auto first = nodes_.begin() + face * faces_->sides();
    auto end = std::unique(first, std::find(first, first + faces_->sides(), -1));
    if (end - first > 1 && end[-1] == *first) --end;
    std::fill(end - first < 3 ? first : end, first + faces_->sides(), -1);
  }

  std::span<const std::int32_t> nodes_of(Index face) const {
    const auto first = nodes_.begin() + face * faces_->sides();
    return {first, std::find(first, first + faces_->sides(), -1)};
  }

  void prepare() const {
    const std::scoped_lock lock(mutex_);
    if (!vectors_.empty()) return;
    faces_at_.resize(starts_.back());
    std::vector<Index> next = starts_;
    for (Index face = 0; face < faces_->face_axis()->size; ++face) {
      for (const std::int32_t node : nodes_of(face))
        faces_at_[next[node]++] = static_cast<std::int32_t>(face);
    }
    const GeoLine& places = faces_->places();
    vectors_.resize(places.size());
    in_parallel(std::ssize(places), [&](Range part) {
      for (Index n = part.begin; n < part.end(); ++n) vectors_[n] = to_vector(places[n]);
    });
  }

  /// Finds the corners of the cell round a node, as vectors that aren't normalised.
  void find_corners(Index node, std::vector<Wedge>& wedges, std::vector<Vector>& corners) const {
    const Vector& here = vectors_[node];
    wedges.clear();
    for (Index n = starts_[node]; n < starts_[node + 1]; ++n) {
      const std::span<const std::int32_t> own = nodes_of(faces_at_[n]);
      const std::size_t k = std::ranges::find(own, node) - own.begin();
      Wedge wedge{own[(k + 1) % own.size()], own[(k + own.size() - 1) % own.size()], {}};
      for (const std::int32_t other : own) wedge.middle = wedge.middle + vectors_[other];
      if (dot(cross(vectors_[wedge.from] - here, normalised(wedge.middle) - here), here) < 0)
        std::swap(wedge.from, wedge.to);
      if (!wedge.middle.is_missing()) wedges.push_back(wedge);
    }
    corners.clear();
    while (!wedges.empty()) {
      // A run of faces that a coast cuts off starts where no other face ends.
      auto next = std::ranges::find_if(wedges, [&](const Wedge& own) {
        return std::ranges::count(wedges, own.from, &Wedge::to) == 0;
      });
      const bool is_open = next != wedges.end();
      if (!is_open) next = wedges.begin();
      if (is_open) corners.insert(corners.end(), {here, here + vectors_[next->from]});
      while (next != wedges.end()) {
        const Wedge own = *next;
        corners.insert(corners.end(), {own.middle, here + vectors_[own.to]});
        wedges.erase(next);
        next = std::ranges::find(wedges, own.to, &Wedge::from);
      }
    }
  }

  std::shared_ptr<const Faces> faces_;
  /// The nodes of all faces, as `Faces::nodes_of` gives them.
  std::vector<std::int32_t> nodes_;
  /// Where each node's faces start in `faces_at_`.
  std::vector<Index> starts_;
  Index sides_ = 0;
  mutable std::mutex mutex_;
  mutable std::vector<std::int32_t> faces_at_;
  mutable std::vector<Vector> vectors_;
};

}  // namespace

MeshDescription Faces::round_nodes() const {
  MeshDescription mesh{node_axis()->name, {stated_.longitude, stated_.latitude}};
  const Grid grid{{node_axis()}};
  if (!stated_.crs.empty()) {
    set_centres(mesh.geometry, grid,
                [own = shared_from_this()](Range nodes, bool north, double* out) {
                  for (const LonLat at : std::span(own->places()).subspan(nodes.begin, nodes.count))
                    *out++ = north ? at.latitude : at.longitude;
                });
  }
  const auto cells = std::make_shared<const NodeCells>(shared_from_this());
  set_corners(mesh.geometry, grid, cells->sides(),
              [cells](Range nodes, bool north, double* out) { cells->write(nodes, north, out); });
  return mesh;
}

}  // namespace sounder::mesh
