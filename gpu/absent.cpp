// Stands in for the whole folder in a build without the CUDA Toolkit.

#include "gpu/gpu.h"

namespace sounder::gpu {

int device_count() { return 0; }

std::size_t use_device(int /*number*/) { throw NoDevice("this build of Sounder has no CUDA"); }

std::shared_ptr<Backend> make_cuda_backend(std::size_t /*memory_cap*/, Summation /*summation*/) {
  use_device(0);
  return nullptr;
}

void fill_together(const std::function<void()>& fill) { fill(); }

std::unique_ptr<SharedObject> share_buffer(unsigned /*buffer*/) { return nullptr; }

std::unique_ptr<SharedObject> share_texture(unsigned /*texture*/, int /*width*/, int /*height*/) {
  return nullptr;
}

}  // namespace sounder::gpu
