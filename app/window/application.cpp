#include "app/window/application.h"

#include <QApplication>
#include <QOpenGLContext>
#include <QPlatformSurfaceEvent>
#include <QSurfaceFormat>
#include <QWindow>

#include <cstdio>
#include <thread>

#include "app/python/window_driver.h"
#include "app/window/main_window.h"
#include "app/workspace/opening.h"
#include "views/widget/surfaces.h"

// Its header would bring Xlib's macros, such as None and Status, to the whole folder.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* glXQueryExtensionsString(Display* display, int screen);

namespace sounder {
namespace {

constexpr const char* kWithoutWindow =
    "The subcommands, render among them, work without one: see --help.";

/// Prints Qt's messages, and exits with an explanation where Qt would abort for lack of a display.
void exit_on_fatal(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  if (type != QtFatalMsg) {
    std::fprintf(stderr, "sounder: %s\n", qUtf8Printable(message));
    return;
  }
  std::fprintf(stderr, "sounder: the window needs a display, and none could be opened. %s\n",
               kWithoutWindow);
  std::_Exit(1);
}

/// Qt 6.4 leaves a context current on a window that it closes. NVIDIA's driver then refuses to make
/// the next one current, and Qt crashes.
class ContextReleaser final : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject* watched, QEvent* event) override {
    if (event->type() != QEvent::PlatformSurface) return false;
    QOpenGLContext* context = QOpenGLContext::currentContext();
    if (static_cast<QPlatformSurfaceEvent*>(event)->surfaceEventType() ==
            QPlatformSurfaceEvent::SurfaceAboutToBeDestroyed &&
        context != nullptr && context->surface() == qobject_cast<QWindow*>(watched))
      context->doneCurrent();
    return false;
  }
};

/// Loading OpenGL's driver takes as long as building the window and opening a file, so under X11
/// another thread does it meanwhile. Any call that reaches the driver will do.
std::jthread load_opengl_driver(const QApplication& application) {
  const auto* x11 = application.nativeInterface<QNativeInterface::QX11Application>();
  Display* display = x11 != nullptr ? x11->display() : nullptr;
  return std::jthread([display] {
    if (display != nullptr) glXQueryExtensionsString(display, 0);
  });
}

}  // namespace

void prepare_qt() {
  qAddPreRoutine([] {
    QCoreApplication* application = QCoreApplication::instance();
    application->installEventFilter(new ContextReleaser(application));
  });
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);  // on Wayland Qt would take OpenGL ES
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
  // Merged mouse moves would cut the corners of a lasso.
  qAddPreRoutine([] { QCoreApplication::setAttribute(Qt::AA_CompressHighFrequencyEvents, false); });
  QCoreApplication::setOrganizationName("Sounder");
  QCoreApplication::setApplicationName("Sounder");
  QCoreApplication::setApplicationVersion(SOUNDER_VERSION);
  QGuiApplication::setDesktopFileName("sounder");
}

int run_window(const std::vector<Input>& inputs, Engine::Options engine,
               const std::string& python) {
  prepare_qt();
  std::string name = "sounder";
  char* argv = name.data();
  int argc = 1;
  qInstallMessageHandler(exit_on_fatal);
  const QApplication application(argc, &argv);
  qInstallMessageHandler(nullptr);
  std::jthread driver = load_opengl_driver(application);
  MainWindow window(std::move(engine));
  Surfaces& surfaces = window.bench().surfaces();
  surfaces.hold();
  bool has_opengl = true;
  const std::jthread waiter([&] {
    driver.join();
    QMetaObject::invokeMethod(&window, [&] {
      qInstallMessageHandler(exit_on_fatal);
      has_opengl = surfaces.start();
      qInstallMessageHandler(nullptr);
      if (!has_opengl) QApplication::exit();
    });
  });
  const auto open = [&] {
    if (!inputs.at(0).source.paths.empty()) window.opener().open_inputs(inputs);
  };
  std::optional<WindowDriver> driven;
  if (!python.empty()) driven.emplace(window, python);
  driven ? open() : offer_recovery(window, open);
  window.show();
  const int status = QApplication::exec();
  if (!has_opengl) {
    throw std::runtime_error(std::string("the window needs a display with OpenGL 3.3. ") +
                             kWithoutWindow);
  }
  return status;
}

}  // namespace sounder
