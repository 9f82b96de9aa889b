#pragma once

#include <span>

#include "core/geo/projected_plane.h"
#include "views/layers/layers.h"

namespace sounder {

/// Converts places on the Earth, and coordinates on a plane's axes, to the plot of a slice. Lines
/// and rings are clipped to what the plot shows.
class Chart {
 public:
  explicit Chart(const LayerTarget& target);

  /// Whether the plot is a map of any kind. The methods for places need that.
  bool has_places() const { return map_ || projection_; }
  /// A range that contains all that the plot shows; nothing if the plot shows none of the Earth.
  const std::optional<GeoRange>& range() const { return range_; }
  /// About how long a pixel is, in degrees of a great circle.
  double pixel_degrees() const { return pixel_degrees_; }

  /// Both conversions give NaN for a place or a point that has no counterpart.
  std::vector<Point> points(std::span<const LonLat> places) const;
  GeoLine places(std::span<const Point> points) const;
  /// Longitudes must not jump. Lines run straight in degrees.
  std::vector<Polyline> lines(const GeoLine& line) const;
  std::vector<Polyline> rings(const GeoLine& ring) const;

  /// Converts a point from the units of the plane's axes to the plot's coordinates.
  Point on_axes(Point at) const;
  std::vector<Polyline> lines_on_axes(Polyline line) const;

 private:
  void survey_projection();

  MapWindow window_;
  /// The width of a pixel, in the plot's units along x.
  double pixel_;
  bool is_circle_;
  bool by_roots_;
  std::optional<MapProjection> map_;
  std::optional<ProjectedPlane> projection_;
  std::optional<GeoRange> range_;
  double pixel_degrees_;
};

/// Simplifies a line, so that it passes within `tolerance` of every dropped point. The ends stay.
Polyline thinned(Polyline line, double tolerance);

}  // namespace sounder
