#pragma once

#include "core/io/reader.h"

namespace sounder::netcdf {

bool recognises(const io::Probe& probe);

/// One file's axes and fields. They get their masks and geometry later, from `link_grids`.
Dataset open(const std::string& path, const Source& source);

}  // namespace sounder::netcdf
