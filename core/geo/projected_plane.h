#pragma once

#include "core/data/field.h"
#include "core/geo/crs.h"
#include "core/geo/map_types.h"

namespace sounder {

/// Takes the points of a plane that lies on a map to the Earth and back. Any thread.
class ProjectedPlane {
 public:
  /// `plane` is the y axis and the x axis. Throws DataError if the projection isn't understood.
  ProjectedPlane(Grid plane, MapPlacement placement);

  const Axis& x() const { return *plane_.axes[1]; }
  const Axis& y() const { return *plane_.axes[0]; }

  /// The longitudes and latitudes of points that are given in cells, as `Ground` defines those.
  std::vector<LonLat> places(std::span<const Point> points) const;
  /// The longitudes and latitudes of points that are given by their coordinates on the two axes.
  std::vector<LonLat> places_at(std::span<const Point> coordinates) const;
  /// Where places lie on the two axes; NaN for those that the map doesn't have.
  std::vector<Point> coordinates(std::span<const LonLat> places) const;
  /// The cells' areas in m² on the map's own ellipsoid, row by row. Missing for cells that reach
  /// beyond the Earth.
  std::vector<double> areas(Range columns, Range rows) const;

 private:
  using Cell = std::array<Index, 2>;
  std::vector<double> exact_areas(const std::vector<Cell>& cells) const;

  Grid plane_;
  MapPlacement placement_;
  std::shared_ptr<const Crs> crs_;
  /// How far x moves in a turn of the globe, if the plane reaches across its map's seam; else 0.
  double turn_ = 0;
};

}  // namespace sounder
