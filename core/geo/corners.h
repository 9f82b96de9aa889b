#pragma once

#include <array>
#include <unordered_map>

#include "core/geo/sphere.h"

namespace sounder {

/// The corners of a curvilinear grid's cells as unit vectors, which have no seam and no pole.
/// Neighbours share their corners, unless the grid is torn between them, as a swath is where scans
/// are lost.
struct Corners {
  Index nx = 0;
  Index ny = 0;
  /// `ny + 1` rows of `nx + 1`; missing where the centres around don't tell.
  std::vector<Vector> points;
  /// For each cell, whether it has a centre, four corners and an area.
  std::vector<std::uint8_t> placed;
  /// The corners of the cells beside a tear, where `points` are missing.
  std::unordered_map<Index, std::array<Vector, 4>> beside_tears;

  /// The four corners in order round the cell, starting at the lowest i and j and going first along
  /// x.
  std::array<Vector, 4> of_cell(Index i, Index j) const {
    const Vector* first = &points[j * (nx + 1) + i];
    if (!beside_tears.empty() &&
        (first[0] + first[1] + first[nx + 2] + first[nx + 1]).is_missing()) {
      if (const auto own = beside_tears.find(j * nx + i); own != beside_tears.end())
        return own->second;
    }
    return {first[0], first[1], first[nx + 2], first[nx + 1]};
  }
};

/// Reads the centres of `plane` (y, x) and puts a corner amid every four. Edges of the grid that
/// meet on the globe, at a seam, a tripolar fold or a pole, are joined. Throws DataError.
Corners cell_corners(const Field& longitude, const Field& latitude, const Grid& plane);

}  // namespace sounder
