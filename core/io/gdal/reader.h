#pragma once

#include "core/io/reader.h"

namespace sounder::gdal {

/// A TIFF, an HDF4 file, or an ENVI header beside a TIFF. By the first bytes, so the plug-in isn't
/// loaded to ask.
bool recognises(const io::Probe& probe);
Dataset open(const std::string& path, const Source& source);
/// The files that are read for `path`: the raster and, for a TIFF, any ENVI header beside it.
std::vector<std::string> files(const std::string& path);

}  // namespace sounder::gdal
