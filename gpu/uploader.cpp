#include "gpu/uploader.h"

#include <utility>

namespace sounder::gpu {
namespace {

constexpr int kStagings = 4;
constexpr Index kStagingBytes = 16 << 20;
constexpr const char* kUploading = "receiving data";

}  // namespace

/// Pinned memory, and an event that follows the last copy from it.
class Uploader::Staging {
 public:
  Staging() { check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "starting"); }
  ~Staging() {
    cudaEventDestroy(event_);
    cudaFreeHost(data_);
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  cudaEvent_t event() const { return event_; }

  /// Waits until it may be written to.
  void* room_for(std::size_t bytes) {
    check(cudaEventSynchronize(event_), kUploading);
    if (bytes > bytes_) {
      cudaFreeHost(std::exchange(data_, nullptr));
      bytes_ = 0;
      check(cudaMallocHost(&data_, bytes), "allocating pinned memory");
      bytes_ = bytes;
    }
    return data_;
  }

 private:
  cudaEvent_t event_ = nullptr;
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

Uploader::Uploader(DevicePtr device) : device_(std::move(device)) {
  check(cudaGetDevice(&ordinal_), "starting");
  for (int i = 0; i < kStagings; ++i) idle_.push_back(std::make_unique<Staging>());
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "starting");
}

Uploader::~Uploader() {
  cudaStreamSynchronize(stream_);
  cudaStreamDestroy(stream_);
}

void Uploader::load(const Field& field, const Box& box, Buffer& buffer, Index offset) {
  check(cudaSetDevice(ordinal_), kUploading);
  const auto size = static_cast<Index>(size_of(field.precision()));
  for (const Box& piece : split_box(box, kStagingBytes / size)) {
    std::unique_ptr<Staging> staging = borrow();
    try {
      send(*staging, field, piece, buffer, offset);
    } catch (const std::exception&) {
      give_back(std::move(staging));
      throw;
    }
    give_back(std::move(staging));
    offset += cell_count(piece);
  }
}

void Uploader::send(Staging& staging, const Field& field, const Box& box, Buffer& buffer,
                    Index offset) {
  const std::size_t size = size_of(buffer.element());
  const std::size_t bytes = cell_count(box) * size;
  void* pinned = staging.room_for(bytes);
  // The buffer was allocated in the order of the device's stream, where kernels may still be using
  // the memory. Its later pieces follow this one anyway.
  if (offset == 0) check(cudaEventRecord(staging.event(), device_->stream()), kUploading);
  field.read(box, pinned);
  if (offset == 0) check(cudaStreamWaitEvent(stream_, staging.event()), kUploading);
  check(cudaMemcpyAsync(data_of<char>(buffer) + offset * size, pinned, bytes,
                        cudaMemcpyHostToDevice, stream_),
        kUploading);
  check(cudaEventRecord(staging.event(), stream_), kUploading);
  check(cudaStreamWaitEvent(device_->stream(), staging.event()), kUploading);
  bytes_sent_ += bytes;
}

std::unique_ptr<Uploader::Staging> Uploader::borrow() {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return !idle_.empty(); });
  std::unique_ptr<Staging> staging = std::move(idle_.front());
  idle_.pop_front();
  return staging;
}

void Uploader::give_back(std::unique_ptr<Staging> staging) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(staging));
  returned_.notify_one();
}

}  // namespace sounder::gpu
