#pragma once

#include "core/geo/ground.h"
#include "core/geo/regrid/sparse_weights.h"

namespace sounder {

/// The weights that take the cells of one ground to the cells or the points of another.
struct PlaneWeights {
  /// All the source's rows and columns, or the cells of its mesh.
  Box from;
  /// All the target's rows and columns, or the cells of its mesh; or all its points, along their
  /// axes.
  Box to;
  /// From cell to cell, as flat indices. If there are `columns`, from row to row.
  SparseWeights cells;
  /// Set where a cell's weight is its row's times its column's, which takes little memory.
  std::optional<SparseWeights> columns;
  kernel::Needs needs = kernel::Needs::any;

  /// The rows and columns that a box of the target takes; the first cell if it takes none.
  Box footprint(const Box& target) const;
  /// The weights from that footprint to that box.
  PlaneWeights part(const Box& target) const;
  /// `count` planes of the source, or of the target, as `kernel::Blend` sees them.
  kernel::Lines lines(const Box& plane, Index count) const;
};

/// The axes that a ground's positions run along: its plane, or those of its points.
Grid place_axes(const Ground& ground);

/// `from` has a plane. If `to` is a table of points, the conservative method is replaced by the
/// linear one. It may take seconds. Throws UsageError if the two can't be compared or don't
/// overlap; and DataError and Cancelled.
PlaneWeights plane_weights(const Ground& from, const Ground& to, RegridMethod method,
                           WorkProgress& progress);

}  // namespace sounder
