#pragma once

// The areas that polygons share with the cells of a grid, in steradians. In what these classes
// give, each polygon is a target and the grid's cells are the sources. Any thread.

#include "core/geo/axis_cells.h"
#include "core/geo/box_tree.h"
#include "core/geo/regrid/outlines.h"
#include "core/geo/regrid/sparse_weights.h"

namespace sounder {

/// Whether an overlap is so small that the rounding of positions, in radians, may have made it.
/// It would give land the value of the sea beside it. `cell` is the area of the smaller cell.
inline bool is_sliver(double overlap, double cell, double rounding) {
  return overlap <= 1e-4 * cell && overlap <= rounding * std::sqrt(cell);
}

/// Overlaps with cells between meridians and parallels, in lattice_overlaps.cpp.
class LatticeOverlaps {
 public:
  LatticeOverlaps(const Ground& ground, double rounding);

  SparseWeights of(const Polygons& polygons) const;
  /// For each cell of the ground, the one that stands for it: itself, unless its column is a
  /// repeat.
  std::vector<Index> originals() const;

 private:
  class Cutter;

  /// The columns from one meridian, or the rows from one parallel, to the next. They cover the
  /// globe, and where the ground has no cell their index is -1.
  struct Bands {
    /// In degrees east, or as the sine of the latitude.
    std::vector<double> edges;
    std::vector<Index> indices;

    Bands(const std::vector<AxisCell>& cells, double low, double high);
    Index size() const { return std::ssize(indices); }
    /// `hint` and the band after it are tried first.
    Index find(double at, Index hint) const;
  };

  const Ground& ground_;
  double rounding_;
  Bands columns_;
  Bands rows_;
  /// The same rows, mirrored in the equator.
  Bands mirrored_rows_;
  /// The normals of the planes of the columns' western meridians, pointing east.
  std::vector<Vector> normals_;
};

/// Overlaps with cells that are polygons too, in polygon_overlaps.cpp.
class PolygonOverlaps {
 public:
  PolygonOverlaps(const Outlines& outlines, double rounding);

  SparseWeights of(const Polygons& polygons) const;

 private:
  /// The cell at a column and a row of the tree.
  Index cell_at(Index i, Index j) const;

  Index nx_;
  double rounding_;
  Polygons cells_;
  std::vector<SphereBox> bounds_;
  /// The cells of a mesh enter the tree as one row, in the order of their places.
  std::shared_ptr<const MeshCells> mesh_;
  BoxTree tree_;
};

}  // namespace sounder
