#pragma once

#include <cuda_runtime_api.h>

#include <atomic>

#include "gpu/gpu.h"

namespace sounder::gpu {

/// Throws DeviceError if a CUDA call failed. `doing` completes "the GPU failed while…".
void check(cudaError_t status, const char* doing);

/// One GPU with its stream and memory pool. Buffers keep it alive.
class Device {
 public:
  /// Uses the calling thread's current GPU. The arguments are make_cuda_backend's. Throws
  /// DeviceError.
  Device(std::size_t memory_cap, Summation summation);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const cudaDeviceProp& properties() const { return properties_; }
  cudaStream_t stream() const { return stream_; }
  /// What was free at the start.
  std::size_t memory() const { return memory_; }

  /// Whether floats are summed in pairs of floats, and not in doubles.
  bool prefers_floats() const { return prefers_floats_; }

  // In the stream's order, from any thread.
  void* allocate(std::size_t bytes);
  void release(void* data, std::size_t bytes) noexcept;

  /// Every transfer goes through these two, which count it.
  void upload(void* to, const void* from, std::size_t bytes);
  void download(void* to, const void* from, std::size_t bytes);
  Traffic traffic() const { return {to_device_, to_host_}; }

  void synchronize() const;

 private:
  int number_ = 0;
  cudaDeviceProp properties_{};
  cudaStream_t stream_ = nullptr;
  cudaMemPool_t pool_ = nullptr;
  std::size_t memory_ = 0;
  bool prefers_floats_ = false;
  std::atomic<std::size_t> used_{0};
  std::atomic<std::uint64_t> to_device_{0};
  std::atomic<std::uint64_t> to_host_{0};
};

using DevicePtr = std::shared_ptr<Device>;

}  // namespace sounder::gpu
