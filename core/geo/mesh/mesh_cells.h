#pragma once

#include <cstdint>

#include "core/geo/sphere.h"

namespace sounder {

/// The polygons of a mesh, with great circles for sides, and a tree that finds them. Cells are
/// numbered in stored order. Immutable; any thread.
///
/// Corners are kept as whole numbers of 2⁻³² turns, which is 9 mm, and the tree compares those. So
/// reading a mesh takes no sine or cosine, and only the cells that are asked about become vectors.
class MeshCells {
 public:
  /// The corners in degrees, along a last axis that runs round each cell. Throws DataError.
  MeshCells(const Field& longitudes, const Field& latitudes);

  Index size() const { return size_; }
  /// The cells that have a place, so ordered that those which follow one another lie close.
  const std::vector<std::uint32_t>& order() const { return order_; }
  /// The corners of up to 100,000 cells, from all over the mesh.
  GeoLine some_corners() const;
  /// Puts a cell's corners in `out`, which is left empty for a cell that has no place.
  void corners(Index cell, std::vector<Vector>& out) const;

  /// Remembers the last cell found, which is tried first.
  struct Cursor {
    Index cell = -1;
    std::vector<Vector> corners;
  };
  /// The cell that holds the unit vector `point`, or -1.
  Index find(const Vector& point, Cursor& cursor) const;
  /// The cells that meet at a cell's corner, itself too, in ascending order.
  std::vector<Index> meeting_at(Index cell, std::size_t corner) const;

 private:
  struct Corner {
    std::int32_t east;
    std::int32_t north;

    bool operator==(const Corner&) const = default;
  };
  /// A bounding box, in the 2⁻³² turns of a Corner. Longitudes run on beyond ±180°. It starts
  /// empty.
  struct Extent {
    float west = INFINITY;
    float east = -INFINITY;
    float south = INFINITY;
    float north = -INFINITY;

    void add(const Extent& other);
    bool meets(const Extent& other) const {
      return other.north >= south && other.south <= north && other.east >= west &&
             other.west <= east;
    }
  };
  /// The corners of a run of cells.
  struct Page {
    std::vector<Corner> corners;
    std::vector<std::uint32_t> starts;
  };

  static Page read_page(const Field& longitudes, const Field& latitudes, Range cells);
  static Extent extent_of(std::span<const Corner> polygon);
  std::span<const Corner> polygon(Index cell) const;
  void sort_cells();
  void grow_tree();
  /// Offers `accept` each cell that may reach into `box`, until it returns true.
  template <class Accept>
  bool search(const Extent& box, const Accept& accept) const;
  template <class Accept>
  bool search_below(const Extent& box, const Accept& accept, std::size_t level, Index node) const;

  Index size_ = 0;
  std::vector<Page> pages_;
  std::vector<std::uint32_t> order_;
  /// From the leaves, each of which holds some cells of `order_`, to the root.
  std::vector<std::vector<Extent>> levels_;
};

}  // namespace sounder
