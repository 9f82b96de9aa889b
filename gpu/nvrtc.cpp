#include "gpu/nvrtc.h"

#include <cuda.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <array>

#include "core/base/embedded.h"
#include "core/compute/backend.h"
#include "gpu/loaded_library.h"

namespace sounder {
const std::vector<EmbeddedFile>& device_headers();
}

namespace sounder::gpu {
namespace {

struct Nvrtc {
  std::string file = fmt::format("libnvrtc.so.{}", CUDA_VERSION / 1000);
  LoadedLibrary library{{file, SOUNDER_CUDA_LIBRARY_DIR "/" + file}};
  SOUNDER_IMPORT(create, nvrtcCreateProgram);
  SOUNDER_IMPORT(destroy, nvrtcDestroyProgram);
  SOUNDER_IMPORT(compile, nvrtcCompileProgram);
  SOUNDER_IMPORT(log_size, nvrtcGetProgramLogSize);
  SOUNDER_IMPORT(log, nvrtcGetProgramLog);
  SOUNDER_IMPORT(code_size, nvrtcGetCUBINSize);
  SOUNDER_IMPORT(code, nvrtcGetCUBIN);
  SOUNDER_IMPORT(describe, nvrtcGetErrorString);
};

const Nvrtc& nvrtc() {
  static const Nvrtc loaded;
  return loaded;
}

}  // namespace

void load_compiler() { nvrtc(); }

std::vector<char> compile(const std::string& source, int capability) {
  std::vector<const char*> paths;
  std::vector<const char*> texts;
  for (const EmbeddedFile& header : device_headers()) {
    paths.push_back(header.path);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  nvrtcResult status = nvrtc().create(&program, source.c_str(), "scan.cu",
                                      static_cast<int>(paths.size()), texts.data(), paths.data());
  const std::unique_ptr<nvrtcProgram, decltype(Nvrtc::destroy)> owner(&program, nvrtc().destroy);

  const std::string architecture = fmt::format("-arch=sm_{}", capability);
  const std::array options{architecture.c_str(), "-std=c++17", "--fmad=false", "-default-device"};
  if (status == NVRTC_SUCCESS) status = nvrtc().compile(program, options.size(), options.data());
  std::size_t size = 0;
  if (status != NVRTC_SUCCESS) {
    nvrtc().log_size(program, &size);
    std::string log(size, '\0');
    nvrtc().log(program, log.data());
    throw DeviceError(
        fmt::format("a kernel doesn't compile: {} {}", nvrtc().describe(status), log.c_str()));
  }
  nvrtc().code_size(program, &size);
  std::vector<char> code(size);
  nvrtc().code(program, code.data());
  return code;
}

}  // namespace sounder::gpu
