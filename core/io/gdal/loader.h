#pragma once

#include <string_view>

#include "core/io/gdal/plugin.h"

namespace sounder::gdal {

/// The plug-in, loaded on first use from beside the program or from ../lib/sounder; or null.
const Plugin* find_plugin();

/// As `find_plugin`, but in place of returning null it throws DataError, which says that the file
/// at `path` needs it and what is missing.
const Plugin& require_plugin(std::string_view path);

}  // namespace sounder::gdal
