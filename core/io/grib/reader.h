#pragma once

#include "core/io/reader.h"

namespace sounder::grib {

bool recognises(const io::Probe& probe);

/// Gathers the messages into variables by time, step, member and level.
Dataset open(const std::string& path, const Source& source);

}  // namespace sounder::grib
