#pragma once

#include "core/geo/box_tree.h"
#include "core/geo/corners.h"

namespace sounder {

/// Finds the cell of a curvilinear grid at a point of the sphere. Cells have great circles for
/// sides, so the answer doesn't depend on any map. Immutable; any thread.
class CellTree {
 public:
  explicit CellTree(Corners corners);

  const Corners& corners() const { return corners_; }

  /// Remembers the last cell found. From there, the cell of a point nearby is a few steps away.
  struct Cursor {
    Index i = -1;
    Index j = -1;
    /// The normals of the cell's four sides, pointing inwards.
    std::array<Vector, 4> normals;
  };

  /// j · nx + i of the cell that holds the unit vector `point`, or -1.
  Index find(const Vector& point, Cursor& cursor) const {
    const auto& [a, b, c, d] = cursor.normals;
    const bool stays =
        dot(a, point) > 0 && dot(b, point) > 0 && dot(c, point) > 0 && dot(d, point) > 0;
    if (!stays) move(point, cursor);
    return cursor.i < 0 ? -1 : cursor.j * corners_.nx + cursor.i;
  }

 private:
  void drop_halo();
  void move(const Vector& point, Cursor& cursor) const;
  bool walk(const Vector& point, Cursor& cursor) const;
  /// The first cell that holds `point`, or -1.
  Index search(const Vector& point) const;

  Corners corners_;
  BoxTree boxes_;
};

}  // namespace sounder
