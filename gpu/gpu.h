#pragma once

// All that the rest of Sounder knows of CUDA. A build without the toolkit has it too.

#include "core/compute/backend.h"

namespace sounder::gpu {

/// Throws DeviceError. `memory_cap`, if not 0, stands in for the device's free memory.
std::shared_ptr<Backend> make_cuda_backend(std::size_t memory_cap = 0);

/// An RGBA8 OpenGL texture that device buffers are copied into, without touching the host.
/// It is made, used and destroyed with the texture's context current.
class SharedTexture {
 public:
  virtual ~SharedTexture() = default;
  /// `pixels` has the texture's size. Throws DeviceError.
  virtual void fill(const Buffer& pixels) = 0;
};

/// Null if OpenGL runs on another device than CUDA does.
std::unique_ptr<SharedTexture> share_texture(unsigned texture, int width, int height);

}  // namespace sounder::gpu
