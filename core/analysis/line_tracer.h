#pragma once

#include "core/geo/axis_cells.h"
#include "core/geo/ground.h"

// Points here are in cells: cell (i, j) reaches from x = i to i + 1, and from y = j to j + 1.

namespace sounder {

/// The ring round some columns and rows.
Polyline outline_of(Range columns, Range rows);

/// From the middle of their first cell to that of their last; a point if that is the same.
Polyline line_through(Range columns, Range rows);

/// Takes lines in a field's x-y plane to the Earth.
class LineTracer {
 public:
  /// May read all its coordinates. Throws DataError if nothing tells where it lies.
  explicit LineTracer(const FieldInfo& info);

  /// The line with enough points to follow the grid, and longitudes that never jump. Points that
  /// have no place are left out.
  std::vector<LonLat> trace(const Polyline& line) const;

 private:
  GroundPtr ground_;
};

}  // namespace sounder
