#pragma once

#include "core/io/metadata.h"
#include "core/io/writers/raster_layout.h"

namespace sounder::io {

/// The text of the header of an image or a spectral library. Throws UsageError.
std::string envi_header_of(const RasterLayout& layout, bool library, Notices& notices);

}  // namespace sounder::io
