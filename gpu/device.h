#pragma once

#include <cuda_runtime_api.h>

#include <atomic>

#include "core/compute/backend.h"

namespace sounder::gpu {

/// Throws DeviceError if a CUDA call failed. `doing` completes "the GPU failed while…".
void check(cudaError_t status, const char* doing);

/// One GPU with its stream and memory pool. Buffers keep it alive.
class Device {
 public:
  /// The calling thread's. Throws DeviceError. `memory_cap` is as for make_cuda_backend.
  explicit Device(std::size_t memory_cap);
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const cudaDeviceProp& properties() const { return properties_; }
  cudaStream_t stream() const { return stream_; }
  /// What was free at the start.
  std::size_t memory() const { return memory_; }

  /// Whether pairs of floats are quicker than doubles. SOUNDER_GPU_SUMS may say "floats" or
  /// "doubles" instead.
  bool prefers_floats() const;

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
  /// How many times as long as floats its doubles take.
  int doubles_ratio_ = 0;
  std::atomic<std::size_t> used_{0};
  std::atomic<std::uint64_t> to_device_{0};
  std::atomic<std::uint64_t> to_host_{0};
};

using DevicePtr = std::shared_ptr<Device>;

}  // namespace sounder::gpu
