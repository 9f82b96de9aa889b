#pragma once

#include "core/data/dataset.h"
#include "core/io/gdal/plugin.h"

namespace sounder::gdal {

struct ImagePlane {
  AxisPtr y;
  AxisPtr x;
  /// Longitudes and latitudes, computed when read, if the axes aren't those already.
  Geometry geometry;
};

/// Makes the rows and columns of a raster axes of `dataset`, named y and x with `suffix`. The
/// first plane that has a place gives the data set its georeference.
ImagePlane add_image_plane(const RasterInfo& info, const std::string& suffix, Dataset& dataset);

/// The projection behind a raster's longitudes and latitudes.
struct PlaneProjection {
  std::shared_ptr<const Crs> crs;
  Transform transform;
};

/// For the longitudes of an `ImagePlane` on a projected map; nothing for any other field.
std::optional<PlaneProjection> projection_of(const Field& longitude);

}  // namespace sounder::gdal
