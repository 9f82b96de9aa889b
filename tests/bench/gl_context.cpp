#include "tests/bench/gl_context.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>

#include "tests/gui/driver.h"
#include "views/stage/offscreen.h"

namespace sounder::bench {

std::shared_ptr<void> current_gl_context() {
  if (!test::start_qt()) return std::make_shared<OffscreenContext>();
  struct Current {
    QOffscreenSurface surface;
    QOpenGLContext context;
  };
  auto current = std::make_shared<Current>();
  current->surface.create();
  if (!current->context.create() || !current->context.makeCurrent(&current->surface))
    throw std::runtime_error("the display offers no OpenGL context");
  return current;
}

}  // namespace sounder::bench
