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

}  // namespace sounder::gdal
