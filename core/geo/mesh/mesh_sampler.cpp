// The centres of the cells that meet at a corner make a polygon, and those polygons tile the mesh.
// Values are linear on a fan of triangles in each. For values on the nodes of triangles, and for
// those in hexagons, each polygon is one of the model's own triangles.

#include <algorithm>

#include "core/geo/mesh/mesh_cells.h"
#include "core/geo/regrid/sampler.h"

namespace sounder {
namespace {

using CentreTriangle = std::array<Index, 3>;

class MeshSampler {
 public:
  MeshSampler(const Ground& ground, RegridMethod method) : cells_(ground.mesh_cells()) {
    if (method == RegridMethod::nearest) return;
    centres_ = read_vectors(*ground.longitude(), *ground.latitude(), ground.plane(),
                            ground.plane().whole());
  }

  SparseWeights weights_at(std::span<const LonLat> places) const {
    SparseWeights weights;
    MeshCells::Cursor cursor;
    Surroundings round;
    for (const LonLat place : places) {
      const Vector point = to_vector(place);
      const Index cell = point.is_missing() ? -1 : cells_->find(point, cursor);
      // Beyond the outermost centres a cell keeps its own value.
      if (cell >= 0 && (centres_.empty() || !add_linear(cell, point, round, weights)))
        weights.add(cell, 1);
      weights.end_target();
    }
    return weights;
  }

 private:
  /// The triangles near one cell, as far as they have been needed.
  struct Surroundings {
    /// The cell in question, and then the cells that share a corner with it.
    std::vector<Index> cells;
    std::size_t next_cell = 0;
    std::size_t next_corner = 0;
    std::vector<CentreTriangle> triangles;
  };

  bool add_linear(Index cell, const Vector& point, Surroundings& round,
                  SparseWeights& weights) const {
    if (round.cells.empty() || round.cells[0] != cell) round = {{cell}};
    for (std::size_t tried = 0;; ++tried) {
      while (tried == round.triangles.size()) {
        if (!widen(round)) return false;
      }
      if (add_if_within(round.triangles[tried], point, weights)) return true;
    }
  }

  /// Adds the triangles round one more corner. Those of the neighbours' corners come last, since
  /// only an obtuse triangle reaches into a cell that isn't one of its own.
  bool widen(Surroundings& round) const {
    std::vector<Vector> corners;
    for (; round.next_cell < round.cells.size(); ++round.next_cell, round.next_corner = 0) {
      cells_->corners(round.cells[round.next_cell], corners);
      if (round.next_corner == corners.size()) continue;
      std::vector<Index> ring = cells_->meeting_at(round.cells[round.next_cell], round.next_corner);
      for (const Index cell : ring) {
        if (round.next_cell == 0 && std::ranges::count(round.cells, cell) == 0)
          round.cells.push_back(cell);
      }
      add_fan(std::move(ring), corners[round.next_corner++], round.triangles);
      return true;
    }
    return false;
  }

  /// Cuts `ring` into a fan of triangles from its lowest-numbered cell, so that all cells find the
  /// same triangles.
  void add_fan(std::vector<Index> ring, const Vector& corner,
               std::vector<CentreTriangle>& triangles) const {
    std::erase_if(ring, [&](Index cell) { return centres_[cell].is_missing(); });
    if (ring.size() < 3) return;
    const Vector ahead = centres_[ring[0]] - corner;
    const Vector left = cross(corner, ahead);
    std::ranges::sort(ring.begin() + 1, ring.end(), {}, [&](Index cell) {
      const Vector to = centres_[cell] - corner;
      return std::atan2(-dot(to, left), -dot(to, ahead));
    });
    for (std::size_t n = 2; n < ring.size(); ++n)
      triangles.push_back({ring[0], ring[n - 1], ring[n]});
  }

  bool add_if_within(const CentreTriangle& triangle, const Vector& point,
                     SparseWeights& weights) const {
    constexpr double kOnSide = 1e-6;
    std::array<double, 3> shares{};
    for (std::size_t n = 0; n < 3; ++n) {
      shares[n] = dot(point, cross(centres_[triangle[(n + 1) % 3]] - point,
                                   centres_[triangle[(n + 2) % 3]] - point));
    }
    const double whole = shares[0] + shares[1] + shares[2];
    if (!std::ranges::all_of(shares, [&](double own) { return own / whole > -kOnSide; }))
      return false;
    for (std::size_t n = 0; n < 3; ++n) {
      if (shares[n] / whole > kOnSide) weights.add(triangle[n], shares[n] / whole);
    }
    return true;
  }

  std::shared_ptr<const MeshCells> cells_;
  /// The cells' centres; empty for the nearest-cell method, which needs none.
  std::vector<Vector> centres_;
};

}  // namespace

Sampler mesh_sampler(const Ground& ground, RegridMethod method) {
  return [own = std::make_shared<MeshSampler>(ground, method)](std::span<const LonLat> places) {
    return own->weights_at(places);
  };
}

}  // namespace sounder
