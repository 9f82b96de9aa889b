#include "app/window/application.h"

#include <QApplication>
#include <QOpenGLContext>
#include <QPlatformSurfaceEvent>
#include <QSurfaceFormat>
#include <QWindow>

#include <cstdio>

#include "app/window/main_window.h"
#include "app/workspace/opening.h"

namespace sounder {
namespace {

constexpr const char* kWithoutWindow =
    "The subcommands, render among them, work without one: see --help.";

/// Qt would abort where it finds no display.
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

}  // namespace

void prepare_qt() {
  qAddPreRoutine([] {
    QCoreApplication* application = QCoreApplication::instance();
    application->installEventFilter(new ContextReleaser(application));
  });
  QSurfaceFormat format;
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  format.setStencilBufferSize(8);
  QSurfaceFormat::setDefaultFormat(format);
  // Merged mouse moves would cut the corners of a lasso.
  qAddPreRoutine([] { QCoreApplication::setAttribute(Qt::AA_CompressHighFrequencyEvents, false); });
  // Views keep their textures when their docks float.
  QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  QCoreApplication::setOrganizationName("Sounder");
  QCoreApplication::setApplicationName("Sounder");
  QCoreApplication::setApplicationVersion(SOUNDER_VERSION);
  QGuiApplication::setDesktopFileName("sounder");
}

int run_window(const Source& source, Engine::Options engine) {
  prepare_qt();
  std::string name = "sounder";
  char* argv = name.data();
  int argc = 1;
  qInstallMessageHandler(exit_on_fatal);
  const QApplication application(argc, &argv);
  qInstallMessageHandler(nullptr);
  const QOpenGLContext* context = QOpenGLContext::globalShareContext();
  if (context == nullptr || !context->isValid() || context->format().version() < qMakePair(3, 3)) {
    throw std::runtime_error(std::string("the window needs a display with OpenGL 3.3. ") +
                             kWithoutWindow);
  }
  MainWindow window(std::move(engine));
  window.show();
  offer_recovery(window, [&] {
    if (!source.paths.empty()) window.opener().open(source);
  });
  return QApplication::exec();
}

}  // namespace sounder
