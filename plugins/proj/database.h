#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace sounder {

/// The folder of proj.db in the prefix of the library that has `function`; "" if it isn't there, or
/// if the user has named another. conda's PROJ finds it only in an activated environment.
template <class Function>
std::string proj_folder_beside(Function* function) {
  Dl_info library{};
  if (std::getenv("PROJ_DATA") != nullptr || std::getenv("PROJ_LIB") != nullptr ||
      dladdr(reinterpret_cast<void*>(function), &library) == 0)
    return "";
  const auto folder = std::filesystem::path(library.dli_fname).parent_path() / "../share/proj";
  std::error_code absent;
  return std::filesystem::exists(folder / "proj.db", absent) ? folder : "";
}

}  // namespace sounder
