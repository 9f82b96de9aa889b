#include "views/stage/opengl.h"

#include <EGL/egl.h>

#include <mutex>
#include <stdexcept>

namespace sounder {

void load_opengl() {
  // Once, as the window may be drawing while another thread exports. The addresses are those of the
  // vendor-neutral library, and so hold for every context.
  static std::once_flag once;
  std::call_once(once, [] {
#if __has_include(<vtk_glad.h>)
    const bool suffices = gladLoadGL(eglGetProcAddress) >= GLAD_MAKE_VERSION(3, 3);
#else
    glewExperimental = GL_TRUE;
    // Without an X display GLEW reports a failure, but only after it has found all that we need.
    glewInit();
    const bool suffices = GLEW_VERSION_3_3;
#endif
    if (!suffices) throw std::runtime_error("drawing a surface needs OpenGL 3.3");
    glGetError();
  });
}

}  // namespace sounder
