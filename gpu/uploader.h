#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "gpu/device.h"

namespace sounder::gpu {

/// Reads fields into pinned memory and sends them on a stream of its own, so that one piece is read
/// while another crosses the bus and kernels work on a third. Any thread.
class Uploader {
 public:
  /// With the device current. Throws DeviceError.
  explicit Uploader(DevicePtr device);
  ~Uploader();
  Uploader(const Uploader&) = delete;
  Uploader& operator=(const Uploader&) = delete;

  /// As Backend::load. Work that the device's stream is given afterwards sees the values.
  void load(const Field& field, const Box& box, Buffer& buffer, Index offset);
  std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  class Staging;

  std::unique_ptr<Staging> borrow();
  void give_back(std::unique_ptr<Staging> staging);
  void send(Staging& staging, const Field& field, const Box& box, Buffer& buffer, Index offset);

  DevicePtr device_;
  int ordinal_ = 0;
  cudaStream_t stream_ = nullptr;
  std::atomic<std::uint64_t> bytes_sent_{0};

  std::mutex mutex_;
  std::condition_variable returned_;
  /// Staging buffers that aren't in use, with the one that was sent longest ago first.
  std::deque<std::unique_ptr<Staging>> idle_;
};

}  // namespace sounder::gpu
