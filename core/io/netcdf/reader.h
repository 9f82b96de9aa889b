#pragma once

#include "core/io/reader.h"

namespace sounder::netcdf {

bool recognises(const io::Probe& probe);

Dataset open(const std::string& path, const Source& source);

}  // namespace sounder::netcdf
