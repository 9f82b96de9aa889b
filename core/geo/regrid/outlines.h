#pragma once

#include "core/geo/corners.h"
#include "core/geo/ground.h"

namespace sounder {

/// Some cells as polygons with great circles for sides, in stored order.
struct Polygons {
  Index sides = 4;
  /// `sides` for each cell. Those of a cell that has no place are missing.
  std::vector<Vector> corners;
  /// The longitudes of the same corners, in degrees and in any turn of the globe.
  std::vector<double> longitudes;

  Index size() const { return std::ssize(corners) / sides; }
  std::span<const Vector> of_cell(Index cell) const {
    return {&corners[cell * sides], static_cast<std::size_t>(sides)};
  }
};

/// 0 for the cells of a plane that repeat another's place, else 1; empty if this kind of ground has
/// no such cells.
std::vector<double> cells_counted_once(const Ground& ground);

/// Gives the polygons of a projected or curvilinear ground or a mesh, a strip at a time. Any
/// thread.
class Outlines {
 public:
  /// If `once`, the cells that repeat others have no place. `ground` must outlive this object.
  Outlines(const Ground& ground, bool once);

  const Ground& ground() const { return ground_; }
  /// Boxes of about so many cells, which are whole rows unless it is a mesh.
  std::vector<Box> strips(Index cells) const;
  /// The polygons of a box from `strips`, or of the whole plane.
  Polygons read(const Box& strip) const;

 private:
  Polygons listed(Box box) const;
  Polygons between_corners(Range rows) const;

  const Ground& ground_;
  std::vector<double> counted_;
  /// Corners estimated from the centres; not set if the files list the corners or a projection
  /// gives them.
  std::optional<Corners> amid_centres_;
};

/// Whether its positions follow from its projection.
bool is_projected(const Ground& ground);

}  // namespace sounder
