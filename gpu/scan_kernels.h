#pragma once

#include <cuda.h>

#include "core/compute/cache.h"
#include "gpu/device.h"

namespace sounder::gpu {

/// Compiles generated kernels, keeps them by their source, and launches them.
class ScanKernels {
 public:
  struct Kernel;

  /// Throws DeviceError if NVRTC or the driver can't be loaded.
  explicit ScanKernels(DevicePtr device);

  std::shared_ptr<const Kernel> get(const std::string& source);
  /// `arguments` are the bytes of the kernel's one parameter.
  void launch(const Kernel& kernel, int blocks, std::size_t shared_bytes,
              std::vector<char>& arguments) const;

  /// The shared memory that a launch may ask for.
  std::size_t most_shared_bytes() const;

 private:
  DevicePtr device_;
  Cache kernels_;
};

}  // namespace sounder::gpu
