#pragma once

#include <filesystem>
#include <string>

#include "core/base/text.h"

namespace sounder {

/// In lower case and with its dot: ".hdr" of "A.IMG.HDR". "" if there is none.
inline std::string extension_of(const std::filesystem::path& path) {
  return to_lower(path.extension().string());
}

}  // namespace sounder
