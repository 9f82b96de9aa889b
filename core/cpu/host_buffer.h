#pragma once

#include "core/compute/buffer.h"

namespace sounder::cpu {

/// Starts as zeros. Throws std::bad_alloc.
class HostBuffer final : public Buffer {
 public:
  HostBuffer(Element element, Index size);
  ~HostBuffer() override;

  Location location() const override { return Location::host; }
  void* data() const override { return data_; }
  void read(Range elements, void* out) const override;

  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }

 private:
  void* data_;
};

}  // namespace sounder::cpu
