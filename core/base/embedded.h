#pragma once

#include <vector>

namespace sounder {

/// A text file that the build compiled in (cmake/Embed.cmake).
struct EmbeddedFile {
  const char* path;
  const char* text;
};

}  // namespace sounder
