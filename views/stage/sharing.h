#pragma once

#include "core/compute/picture.h"

namespace sounder {

/// Copies a device buffer into the OpenGL object that it was made for. Throws DeviceError.
using GlUploader = std::function<void(const Buffer&)>;
using BufferSharer = std::function<GlUploader(unsigned buffer)>;

/// They give no filler where OpenGL and the back end don't share a device.
struct GlInterop {
  std::function<GlUploader(unsigned texture, PixelSize size)> texture;
  BufferSharer buffer;
  /// Runs a function, and makes the copies that it asks of fillers all at once when it has ended.
  std::function<void(const std::function<void()>&)> together;
};

}  // namespace sounder
