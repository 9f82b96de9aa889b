#pragma once

// All that the rest of Sounder knows of CUDA. A build without the toolkit has it too.

#include "core/compute/backend.h"

namespace sounder::gpu {

/// 0 without a driver.
int device_count();
/// Makes that GPU the calling thread's, and gives the size of its memory. A back end is made on the
/// thread's GPU, and a thread that is to use the back end must have the same. Throws DeviceError.
std::size_t use_device(int number);

/// How fields of floats are summed. Pairs of floats are the quickest where doubles are slow.
enum class Summation { quickest, float_pairs, doubles };

/// Throws DeviceError. `memory_cap`, if not 0, stands in for the device's free memory.
std::shared_ptr<Backend> make_cuda_backend(std::size_t memory_cap = 0,
                                           Summation summation = Summation::quickest);

/// An OpenGL texture or buffer that device buffers are copied into, without touching the host.
/// It is made, used and destroyed with that object's context current.
class SharedObject {
 public:
  virtual ~SharedObject() = default;
  /// `contents` has the texture's size, or at most the buffer's. Throws DeviceError.
  virtual void fill(const Buffer& contents) = 0;
};

/// Runs `fill`, and defers the copies that it asks for to one handover at its end; their objects
/// and contents must last until then. Each handover switches the GPU from OpenGL to CUDA and back,
/// which takes a quarter of a millisecond however much is copied. Throws DeviceError.
void fill_together(const std::function<void()>& fill);

// Null if OpenGL runs on another device than CUDA does. The texture is RGBA8.
std::unique_ptr<SharedObject> share_texture(unsigned texture, int width, int height);
std::unique_ptr<SharedObject> share_buffer(unsigned buffer);

}  // namespace sounder::gpu
