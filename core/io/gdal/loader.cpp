#include "core/io/gdal/loader.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/plugin.h"

namespace sounder::gdal {
namespace {

constexpr const char* kModule = "libsounder_gdal.so";

struct Loaded {
  const Plugin* plugin = nullptr;
  std::string problem;
};

Loaded load() {
  const LoadedPlugin module = load_plugin(kModule, kEntryPoint);
  if (module.entry != nullptr) return {reinterpret_cast<EntryPoint>(module.entry)()};
  const char* advice = "; it is built if libgdal-dev is installed and SOUNDER_GDAL is on";
  return {nullptr, module.problem + (module.absent ? advice : "")};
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
        fmt::format("{}: GeoTIFF, JPEG 2000, HDF4 and vector files need the GDAL plug-in, but {}",
                    path, loaded().problem));
  }
  return *find_plugin();
}

}  // namespace sounder::gdal
