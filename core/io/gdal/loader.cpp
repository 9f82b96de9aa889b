#include "core/io/gdal/loader.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "core/base/error.h"

namespace sounder::gdal {
namespace {

constexpr const char* kModule = "libsounder_gdal.so";

struct Loaded {
  const Plugin* plugin = nullptr;
  std::string problem;
};

Loaded load() {
  std::error_code ignored;
  const auto home = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  const auto installed = home.parent_path() / "lib" / "sounder";
  for (const auto& path : {home / kModule, installed / kModule}) {
    if (!path.is_absolute() || !std::filesystem::exists(path, ignored)) continue;
    // Never closed: GDAL leaves handlers behind that run when threads and the program end.
    void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = module != nullptr ? dlsym(module, kEntryPoint) : nullptr;
    if (entry == nullptr) return {nullptr, fmt::format("it can't be loaded: {}", dlerror())};
    return {reinterpret_cast<EntryPoint>(entry)()};
  }
  return {nullptr, fmt::format("{} is neither in {} nor in {}; it is built if libgdal-dev is "
                               "installed and SOUNDER_GDAL is on",
                               kModule, home.string(), installed.string())};
}

const Loaded& loaded() {
  static const Loaded once = load();
  return once;
}

}  // namespace

const Plugin* find_plugin() { return loaded().plugin; }

const Plugin& require_plugin(std::string_view path) {
  if (find_plugin() == nullptr) {
    throw DataError(
        fmt::format("{}: GeoTIFF and HDF4 need the GDAL plug-in, but {}", path, loaded().problem));
  }
  return *find_plugin();
}

}  // namespace sounder::gdal
