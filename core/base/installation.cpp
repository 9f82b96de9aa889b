#include "core/base/installation.h"

#include <cstdlib>
#include <filesystem>

namespace sounder {
namespace {

std::string chosen_folder(const char* variable, const char* name) {
  const char* chosen = std::getenv(variable);
  return chosen != nullptr && *chosen != 0 ? chosen : shared_folder(name);
}

}  // namespace

std::string program_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

std::string shared_folder(const char* name) {
  const std::filesystem::path home = program_folder();
  const std::filesystem::path installed = home.parent_path() / "share" / "sounder" / name;
  for (const auto& path : {home / name, installed}) {
    std::error_code absent;
    const std::filesystem::path found = std::filesystem::canonical(path, absent);
    if (!absent) return found;
  }
  return installed;
}

std::string sample_folder() { return chosen_folder("SOUNDER_SAMPLES", "samples"); }

std::string coastline_folder() { return chosen_folder("SOUNDER_COASTLINES", "coastlines"); }

}  // namespace sounder
