#pragma once

#include <memory>

namespace sounder::bench {

/// An OpenGL context that is current for as long as it is kept: like the window's where there is a
/// display, and EGL's elsewhere. Once CUDA has shared with the window's, it refuses EGL's buffers.
std::shared_ptr<void> current_gl_context();

}  // namespace sounder::bench
