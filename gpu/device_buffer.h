#pragma once

#include "gpu/device.h"

namespace sounder::gpu {

/// Its contents start undefined.
class DeviceBuffer final : public Buffer {
 public:
  DeviceBuffer(DevicePtr device, Element element, Index size);
  ~DeviceBuffer() override;

  /// Room for `count` objects of any type.
  template <class T>
  static std::shared_ptr<DeviceBuffer> of(const DevicePtr& device, Index count) {
    return std::make_shared<DeviceBuffer>(device, Element::word, (count * sizeof(T) + 3) / 4);
  }

  Location location() const override { return Location::device; }
  void* data() const override { return data_; }
  void read(Range elements, void* out) const override;
  void clear();

  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }

 private:
  DevicePtr device_;
  void* data_;
};

}  // namespace sounder::gpu
