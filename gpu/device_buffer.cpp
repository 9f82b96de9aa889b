#include "gpu/device_buffer.h"

#include <utility>

namespace sounder::gpu {

DeviceBuffer::DeviceBuffer(DevicePtr device, Element element, Index size)
    : Buffer(element, size), device_(std::move(device)), data_(device_->allocate(bytes())) {}

DeviceBuffer::~DeviceBuffer() { device_->release(data_, bytes()); }

void DeviceBuffer::read(Range elements, void* out) const {
  const std::size_t size = size_of(element());
  device_->download(out, as<char>() + elements.begin * size, elements.count * size);
}

void DeviceBuffer::clear() {
  check(cudaMemsetAsync(data_, 0, bytes(), device_->stream()), "clearing memory");
}

}  // namespace sounder::gpu
