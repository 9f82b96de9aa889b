#pragma once

#include "core/io/reader.h"

namespace sounder::gdal {

/// By the first bytes, so the plug-in isn't loaded to ask.
bool recognises(const io::Probe& probe);
Dataset open(const std::string& path, const Source& source);

}  // namespace sounder::gdal
