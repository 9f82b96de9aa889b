#pragma once

#include "core/io/reader.h"

namespace sounder::zarr {

/// A store's folder, the metadata at its top, or a zip archive of it.
bool recognises(const io::Probe& probe);

Dataset open(const std::string& path, const Source& source);

}  // namespace sounder::zarr
