#pragma once

#include "core/data/dataset.h"
#include "core/io/control_points.h"

namespace sounder::io {

Point transformed(const Transform& t, Point at);
/// First `inner`, then `outer`.
Transform compose(const Transform& outer, const Transform& inner);
/// Whether its numbers are of a sensible size, and it doesn't flatten the image into a line.
bool is_usable(const Transform& t);
/// One unit over another; exactly 1 for the two kinds of foot, which files don't tell apart.
double unit_ratio(double unit, double other);

/// What a raster file says of where its pixels lie.
struct ImagePlace {
  /// As `find_crs` reads it; or "".
  std::string crs;
  std::optional<Transform> transform;
  /// Control points, which are used only where there is no transform.
  std::vector<ControlPoint> points;
  /// The unit of the map's coordinates in metres, if the file states it apart from `crs`.
  std::optional<double> unit;

  bool operator==(const ImagePlace&) const = default;
};

struct ImagePlane {
  AxisPtr y;
  AxisPtr x;
  Geometry geometry;
};

/// Makes the rows and columns of a raster axes of `dataset`, named y and x with `suffix`. They get
/// the map's coordinates if they run along its axes, and else count pixels.
ImagePlane add_image_plane(Index columns, Index rows, ImagePlace place, const std::string& suffix,
                           Dataset& dataset);

/// The outer edge of the first pixel and the step to the next, as a raster's file gave them for
/// this axis. Its coordinates have them only with rounding errors.
std::optional<std::pair<double, double>> stated_spacing(const Axis& axis);

/// Gives a raster's axis the map coordinates of its pixels' centres, from the outer edge of the
/// first and the step between them.
void set_coordinates(Axis& axis, double corner, double step);

/// As longitude and latitude if `geographic`; else as easting and northing, in `units`.
void name_map_axes(Axis& x, Axis& y, bool geographic, std::string_view units);

}  // namespace sounder::io
