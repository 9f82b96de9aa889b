#include "gpu/device_buffer.h"

#include <utility>

#include "core/compute/block_store.h"

namespace sounder::gpu {
namespace {

/// Allocates, dropping cached fields if the device is full.
void* allocate(Device& device, std::size_t bytes) {
  while (true) {
    try {
      return device.allocate(bytes);
    } catch (const DeviceError&) {
      if (!drop_cached_blocks(bytes)) throw;
    }
  }
}

}  // namespace

DeviceBuffer::DeviceBuffer(DevicePtr device, Element element, Index size)
    : Buffer(element, size), device_(std::move(device)), data_(allocate(*device_, bytes())) {}

DeviceBuffer::~DeviceBuffer() { device_->release(data_, bytes()); }

void DeviceBuffer::read(Range elements, void* out) const {
  const std::size_t size = size_of(element());
  device_->download(out, as<char>() + elements.begin * size, elements.count * size);
}

void DeviceBuffer::clear() {
  check(cudaMemsetAsync(data_, 0, bytes(), device_->stream()), "clearing memory");
}

}  // namespace sounder::gpu
