#pragma once

#include "core/io/image_plane.h"
#include "core/io/metadata.h"
#include "core/io/writers/raster_layout.h"

namespace sounder::io {

/// Where the pixels of an image that is written lie: on the output's projection, or on longitudes
/// and latitudes, or else as `place_by_points` has it. Throws UsageError for uneven axes.
ImagePlace place_of(const RasterLayout& layout, Index most_a_side, Notices& notices);

/// A lattice of control points in WGS 84, with up to `most_a_side` a side, that gives every
/// position to a quarter of a pixel. If there is none: the axes' own coordinates, and a notice.
ImagePlace place_by_points(const RasterLayout& layout, Index most_a_side, Notices& notices);

}  // namespace sounder::io
