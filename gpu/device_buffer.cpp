#include "gpu/device_buffer.h"

#include <utility>

namespace sounder::gpu {

DeviceBuffer::DeviceBuffer(DevicePtr device, Element element, Index size)
    : Buffer(element, size), device_(std::move(device)), data_(device_->allocate(bytes())) {}

DeviceBuffer::~DeviceBuffer() { device_->release(data_, bytes()); }

void DeviceBuffer::copy_to_host(void* out) const { device_->download(out, data_, bytes()); }

void DeviceBuffer::clear() {
  check(cudaMemsetAsync(data_, 0, bytes(), device_->stream()), "clearing memory");
}

}  // namespace sounder::gpu
