#pragma once

// VTK finds OpenGL's functions with glad since version 9.4, and with GLEW before.
#if __has_include(<vtk_glad.h>)
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif

namespace sounder {

/// Finds OpenGL's functions for the current context, be it from GLX or EGL. Throws if it lacks
/// version 3.3.
void load_opengl();

}  // namespace sounder
