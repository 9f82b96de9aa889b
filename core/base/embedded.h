#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace sounder {

/// A text file that the build compiled in (cmake/Embed.cmake).
struct EmbeddedFile {
  const char* path;
  const char* text;
};

inline const char* text_of(const std::vector<EmbeddedFile>& files, const std::string& path) {
  for (const EmbeddedFile& file : files) {
    if (file.path == path) return file.text;
  }
  throw std::logic_error(path + " is not embedded");
}

}  // namespace sounder
