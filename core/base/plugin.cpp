#include "core/base/plugin.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

#include "core/base/installation.h"

namespace sounder {

LoadedPlugin load_plugin(const char* file, const char* entry, Symbols symbols) {
  const std::filesystem::path home = program_folder();
  const auto installed = home.parent_path() / "lib" / "sounder";
  for (const auto& path : {home / file, installed / file}) {
    std::error_code ignored;
    if (!path.is_absolute() || !std::filesystem::exists(path, ignored)) continue;
    void* module =
        dlopen(path.c_str(), RTLD_LAZY | (symbols == Symbols::shared ? RTLD_GLOBAL : RTLD_LOCAL));
    void* found = module != nullptr ? dlsym(module, entry) : nullptr;
    if (found == nullptr) return {nullptr, fmt::format("it can't be loaded: {}", dlerror())};
    return {found};
  }
  return {nullptr,
          fmt::format("{} is neither in {} nor in {}", file, home.string(), installed.string()),
          true};
}

}  // namespace sounder
