#pragma once

#include "views/stage/sharing.h"

namespace sounder {

/// An OpenGL buffer that mirrors one of the back end's. It is made, used and destroyed with its
/// context current.
class GlBuffer {
 public:
  GlBuffer() = default;
  ~GlBuffer();
  GlBuffer(const GlBuffer&) = delete;
  GlBuffer& operator=(const GlBuffer&) = delete;

  /// Binds it, after copying `contents` unless it has them. `sharer` may be empty. Throws
  /// DeviceError or std::bad_alloc.
  void bind(unsigned target, const Buffer& contents, const BufferSharer& sharer);
  /// Whether the last copy went from device to device.
  bool is_shared() const { return filler_ != nullptr; }

 private:
  unsigned name_ = 0;
  std::size_t room_ = 0;
  std::uint64_t contents_ = 0;
  /// Registered once for each size.
  GlUploader filler_;
};

}  // namespace sounder
