#pragma once

#include <filesystem>
#include <string>

#include "core/base/text.h"

namespace sounder {

/// In lower case and with its dot: ".hdr" of "A.IMG.HDR". "" if there is none.
inline std::string extension_of(const std::filesystem::path& path) {
  // A shell completes the name of a folder, such as a Zarr store, with a slash.
  return to_lower((path.has_filename() ? path : path.parent_path()).extension().string());
}

}  // namespace sounder
