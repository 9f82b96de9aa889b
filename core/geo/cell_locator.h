#pragma once

#include "core/geo/projection.h"

namespace sounder {

/// Tells which cell of a plane lies at a point of a picture. A cell is j · nx + i, with i along
/// the picture's horizontal axis and j along the other, whatever their stored order; -1 is none.
/// Immutable; any thread.
class CellLocator {
 public:
  virtual ~CellLocator() = default;

  /// The cell at each pixel's centre, row by row from the top. Uses the caller's TBB arena.
  std::vector<std::int32_t> rasterise(const MapWindow& window, int width, int height) const;
  std::int32_t find(double x, double y) const;
  /// A window that contains all the cells that can be seen, with x0 <= x1 and y0 <= y1.
  const MapWindow& extent() const { return extent_; }

 protected:
  /// Throws DataError if the cells can't be numbered in 32 bits.
  CellLocator(Index nx, Index ny);

  /// Fills rows `rows` of the picture at `pixels`, which are -1 before.
  virtual void fill(const MapWindow& window, int width, int height, Range rows,
                    std::int32_t* pixels) const = 0;
  void set_extent(const MapWindow& extent) { extent_ = extent; }

 private:
  MapWindow extent_;
};

using CellLocatorPtr = std::shared_ptr<const CellLocator>;

/// For any two axes, drawn by their own coordinates.
CellLocatorPtr plane_locator(const Axis& horizontal, const Axis& vertical);

/// For a vertical section through levels that follow the terrain. `depths` holds a row of
/// `horizontal.size` for each level, and is the picture's y. A column with a missing depth, or
/// with a single level, has no cells.
CellLocatorPtr section_locator(const Axis& horizontal, const std::vector<double>& depths);

}  // namespace sounder
