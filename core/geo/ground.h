#pragma once

#include <span>

#include "core/geo/cell_locator.h"
#include "core/geo/measure.h"

namespace sounder {

class Ground;
class MeshCells;
using GroundPtr = std::shared_ptr<const Ground>;

/// Where the cells of a field lie in the horizontal, and how large they are. Fields on the same
/// axes can have different grounds. Immutable; any thread. Its methods may read coordinates, and
/// throw DataError.
///
/// This class serves cells that have no place on the Earth; ground_kinds.h has those that do.
/// A point "in cells" counts them: cell (i, j) reaches from x = i to i + 1, and y = j to j + 1.
class Ground {
 public:
  /// The ground of a field. If its positions vary along an axis other than x and y, and `at` names
  /// that axis, they are taken at the first index of that range. A cubed sphere is a mesh unless
  /// `at` picks a face. Never null.
  static GroundPtr of(const FieldInfo& info, const Scope& at = {});

  explicit Ground(FieldInfo info);
  virtual ~Ground() = default;

  /// The y axis and the x axis, in this order, or the axes of a mesh; else none.
  const Grid& plane() const { return plane_; }
  /// The numbers of columns and rows. A mesh's last axis counts as its columns, so most meshes have
  /// one row.
  Index nx() const { return plane_.axes.at(plane_.rank() - 1)->size; }
  Index ny() const;
  /// Whether its cells are polygons that are listed in any order.
  bool is_mesh() const { return plane_.mesh() != nullptr; }
  /// The polygons of a mesh, which are read on first use; else null.
  virtual std::shared_ptr<const MeshCells> mesh_cells() const { return nullptr; }
  /// The name of the field that this ground was made for.
  const std::string& name() const { return info_.name; }
  const Stagger& stagger() const { return info_.geometry.stagger; }

  /// Whether the cells of its plane have places on the Earth, so that it makes a map.
  virtual bool is_on_earth() const { return false; }
  /// Set if its columns are meridians and its rows parallels: their degrees, as axes.
  virtual AxisPtr meridians() const { return nullptr; }
  virtual AxisPtr parallels() const { return nullptr; }
  /// Whether the x and y axes are themselves its longitudes and latitudes.
  bool has_degrees_as_axes() const { return is_on_earth() && !info_.geometry.longitude; }
  /// The positions of the cells' centres, in degrees; null if the files don't give them.
  FieldPtr longitude() const;
  FieldPtr latitude() const;
  /// The corners that the files list, along a last axis that runs round each cell; or null.
  FieldPtr corner_longitudes() const { return info_.geometry.corner_longitudes; }
  FieldPtr corner_latitudes() const { return info_.geometry.corner_latitudes; }
  /// Whether its cells are a table of points, which have positions but no plane.
  bool has_points() const { return plane_.rank() == 0 && info_.geometry.longitude && latitude(); }
  /// The dates of points, with CF's units and `calendar`; or null.
  FieldPtr time() const { return info_.geometry.time; }
  /// The map that its axes lie on; or null.
  const MapPlacement* projection() const { return info_.geometry.projection.get(); }

  /// The longitudes and latitudes of points that are given in cells (see above), corners included.
  /// NaN for points that have no place.
  virtual std::vector<LonLat> places(std::span<const Point> points) const;
  /// The columns in one turn round the globe, or 0 if they don't close. The eastern neighbour of
  /// the last column is then column `nx() - period()`, and the western one of the first is column
  /// `period() - 1`. It is less than `nx()` where columns are repeated.
  virtual Index period() const { return 0; }

  /// Finds the cell at each point of a map. For a ground on the Earth.
  virtual CellLocatorPtr locator(const MapProjection& map) const;
  /// The range of longitudes and latitudes that it covers, to about a degree. For a ground on the
  /// Earth.
  virtual GeoRange range() const;
  /// The map that suits it, or the central longitude that suits it on a map of the given kind.
  MapProjection default_map(std::optional<Projection> kind = {}) const;

  /// Factors whose product is each cell's true area in m², and 0 for a cell that repeats another's
  /// place.
  std::vector<Factor> area() const;
  /// The area as the files state it, in its own units; or null.
  FieldPtr stated_area() const { return info_.geometry.area; }
  /// A factor that is 0 for the cells that repeat another's place, else 1; none if this kind of
  /// ground has no such cells.
  virtual std::optional<Factor> counted_once() const { return std::nullopt; }

  /// Whether each cell lies where the other's cell of the same indices does, to a hundredth of its
  /// size. Compares all positions, unless both follow from the same projection.
  bool same_as(const Ground& other) const;
  /// Equal only for grounds that are the same. It reads nothing.
  Digest key() const;

 protected:
  const FieldInfo& info() const { return info_; }
  /// The cells' areas, for when the files state neither areas nor corners.
  virtual std::vector<Factor> own_area() const;
  /// A sample of the cells' positions, large enough to find `range` from.
  virtual GeoLine some_places() const;
  /// Finds `period` from the positions along some rows.
  Index period_of_rows() const;

 private:
  FieldInfo info_;
  Grid plane_;
};

/// `Ground::of(info)->is_on_earth()`, without reading anything.
bool is_geographic(const FieldInfo& info);

}  // namespace sounder
