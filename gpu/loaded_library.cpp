#include "gpu/loaded_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/compute/backend.h"

namespace sounder::gpu {

LoadedLibrary::LoadedLibrary(const std::vector<std::string>& candidates) {
  for (const std::string& candidate : candidates) {
    handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
  }
  throw DeviceError(fmt::format("{} can't be loaded: {}", candidates.front(), dlerror()));
}

void* LoadedLibrary::address(const char* name) const {
  void* symbol = dlsym(handle_, name);
  if (symbol == nullptr) throw DeviceError(fmt::format("the CUDA libraries lack {}", name));
  return symbol;
}

}  // namespace sounder::gpu
