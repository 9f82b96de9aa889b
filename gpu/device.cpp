#include "gpu/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/base/text.h"
#include "gpu/gpu.h"

namespace sounder::gpu {
namespace {

void require_driver() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw NoDevice("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice) throw NoDevice("no NVIDIA GPU was found");
  check(status, "starting");
}

/// Makes a GPU current for the guard's lifetime. Buffers are read and freed on any thread, whose
/// current GPU may be another.
class DeviceGuard {
 public:
  explicit DeviceGuard(int device) : device_(device) {
    cudaGetDevice(&home_);
    if (home_ != device_) cudaSetDevice(device_);
  }
  ~DeviceGuard() {
    if (home_ != device_) cudaSetDevice(home_);
  }
  DeviceGuard(const DeviceGuard&) = delete;
  DeviceGuard& operator=(const DeviceGuard&) = delete;

 private:
  int device_;
  int home_ = 0;
};

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw DeviceError(fmt::format("the GPU failed while {}: {}", doing, cudaGetErrorString(status)));
}

int device_count() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  cudaGetLastError();
  return 0;
}

std::size_t use_device(int number) {
  require_driver();
  check(cudaSetDevice(number), "starting");
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "starting");
  return total;
}

Device::Device(std::size_t memory_cap, Summation summation) {
  require_driver();
  check(cudaGetDevice(&number_), "starting");
  check(cudaGetDeviceProperties(&properties_, number_), "starting");
  if (properties_.major * 10 + properties_.minor < 75) {
    throw NoDevice(fmt::format("the {} is older than the Turing generation", properties_.name));
  }
  constexpr int kSlowDoubles = 16;
  int doubles_ratio = 0;
  check(
      cudaDeviceGetAttribute(&doubles_ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, number_),
      "starting");
  prefers_floats_ = summation == Summation::quickest ? doubles_ratio >= kSlowDoubles
                                                     : summation == Summation::float_pairs;
  std::size_t total = 0;
  check(cudaMemGetInfo(&memory_, &total), "starting");
  if (memory_cap != 0) memory_ = std::min(memory_, memory_cap);

  cudaMemPoolProps pool{};
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location = {cudaMemLocationTypeDevice, number_};
  check(cudaMemPoolCreate(&pool_, &pool), "starting");
  // Freed memory stays in the pool, so that a frame's buffers cost no call to the driver.
  std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept), "starting");
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "starting");
}

Device::~Device() {
  const DeviceGuard guard(number_);
  cudaStreamSynchronize(stream_);
  cudaStreamDestroy(stream_);
  cudaMemPoolDestroy(pool_);
}

void* Device::allocate(std::size_t bytes) {
  const DeviceGuard guard(number_);
  void* data = nullptr;
  const cudaError_t status = used_ + bytes > memory_
                                 ? cudaErrorMemoryAllocation
                                 : cudaMallocFromPoolAsync(&data, bytes, pool_, stream_);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw DeviceError(fmt::format("device memory ran out, with {} in use and {} more needed",
                                  format_bytes(used_), format_bytes(bytes)));
  }
  check(status, "allocating memory");
  used_ += bytes;
  return data;
}

void Device::release(void* data, std::size_t bytes) noexcept {
  const DeviceGuard guard(number_);
  cudaFreeAsync(data, stream_);
  used_ -= bytes;
}

void Device::upload(void* to, const void* from, std::size_t bytes) {
  const DeviceGuard guard(number_);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream_), "receiving data");
  to_device_ += bytes;
}

void Device::download(void* to, const void* from, std::size_t bytes) {
  const DeviceGuard guard(number_);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream_), "returning a result");
  synchronize();
  to_host_ += bytes;
}

void Device::synchronize() const { check(cudaStreamSynchronize(stream_), "computing"); }

}  // namespace sounder::gpu
