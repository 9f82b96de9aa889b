#include "views/widget/surfaces.h"

#include <QElapsedTimer>
#include <QGuiApplication>
#include <QOpenGLFunctions>
#include <QScreen>
#include <QWindow>

#include "core/base/error.h"
#include "views/widget/overlay.h"
#include "views/widget/surface_widget.h"

namespace sounder {
namespace {

/// On Wayland a window's mask only limits its input, so its holes must be transparent pixels.
bool is_wayland() { return QGuiApplication::platformName().startsWith("wayland"); }

QSurfaceFormat surface_format() {
  QSurfaceFormat format = QSurfaceFormat::defaultFormat();
  if (is_wayland()) format.setAlphaBufferSize(8);
  return format;
}

double lap_seconds(QElapsedTimer& clock) {
  const double seconds = static_cast<double>(clock.nsecsElapsed()) / 1e9;
  clock.start();
  return seconds;
}

void load_images(const std::vector<SurfaceWidget*>& widgets, const GlInterop& sharers) {
  try {
    sharers.together([&] {
      for (SurfaceWidget* widget : widgets) widget->load_images();
    });
  } catch (const DeviceError& error) {
    qWarning("%s", error.what());  // the engine meets the same fault, and turns to the CPU
  } catch (const std::exception&) {
    // The view meets the same error when it draws, and shows it then.
    return;
  }
}

}  // namespace

class Surfaces::Window final : public QWindow {
 public:
  Window(QWidget& top, Surfaces& owner) : QWindow(top.windowHandle()), owner_(owner) {
    setSurfaceType(OpenGLSurface);
    setFlags(flags() | Qt::WindowTransparentForInput | Qt::WindowDoesNotAcceptFocus);
    QSurfaceFormat format = surface_format();
    // Otherwise floating views would wait for the display one after another.
    if (top.parentWidget() != nullptr) format.setSwapInterval(0);
    setFormat(format);
  }

  void cover(const std::vector<Tile>& tiles) {
    QRect bounds;
    QRegion shape;
    for (const Tile& tile : tiles) {
      bounds |= tile.place;
      shape += tile.visible;
    }
    setGeometry(bounds);
    // An empty mask would stand for the whole window.
    const QRegion nowhere(-1, -1, 1, 1);
    setMask(is_wayland() ? nowhere : shape.translated(-bounds.topLeft()));
    setVisible(true);
    stale = true;
  }

  /// A rectangle of the top-level window, in OpenGL's pixels.
  QRect to_pixels(const QRect& place) const {
    const double ratio = devicePixelRatio();
    const QPoint corner = (place.topLeft() - position()) * ratio;
    const QSize size = place.size() * ratio;
    return {QPoint(corner.x(), qRound(height() * ratio) - corner.y() - size.height()), size};
  }

  /// The window's contents are lost or out of place, and must be presented again.
  bool stale = true;

 private:
  void exposeEvent(QExposeEvent* /*event*/) override {
    stale = true;
    owner_.request_frame();
  }

  Surfaces& owner_;
};

Surfaces::Surfaces(const GlInterop& sharers, std::function<void()> request_frame)
    : sharers_(sharers), request_frame_(std::move(request_frame)) {}

Surfaces::~Surfaces() {
  if (context_.isValid()) {
    make_current();
    overlays_.clear();
    context_.doneCurrent();
  }
  for (const auto& [top, window] : windows_) delete window;
}

void Surfaces::add(SurfaceWidget* widget) { widgets_.push_back(widget); }

void Surfaces::remove(SurfaceWidget* widget) {
  std::erase(widgets_, widget);
  tiles_.clear();
  request_frame();
}

bool Surfaces::start() {
  create_context();
  is_held_ = !context_.isValid() || context_.format().version() < qMakePair(3, 3);
  request_frame();
  return !is_held_;
}

void Surfaces::create_context() {
  if (context_.isValid()) return;
  context_.setFormat(surface_format());
  context_.create();
}

bool Surfaces::make_current(QSurface& surface) {
  create_context();
  if (!context_.makeCurrent(&surface)) return false;
  if (renderer_.empty())
    renderer_ = reinterpret_cast<const char*>(context_.functions()->glGetString(GL_RENDERER));
  return true;
}

void Surfaces::make_current() {
  if (QOpenGLContext::currentContext() == &context_) return;
  if (!offscreen_.isValid()) {
    offscreen_.setFormat(surface_format());
    offscreen_.create();
  }
  if (!make_current(offscreen_)) qWarning("OpenGL has no context to draw in");
}

Overlay& Surfaces::overlay(double ratio) {
  std::unique_ptr<Overlay>& own = overlays_[ratio];
  if (!own) own = std::make_unique<Overlay>(ratio);
  return *own;
}

int Surfaces::frame_interval_ms() const {
  constexpr int kInSoftware = 33;
  if (renderer_.starts_with("llvmpipe") || renderer_.starts_with("softpipe")) return kInSoftware;
  const QScreen* screen =
      widgets_.empty() ? QGuiApplication::primaryScreen() : widgets_.front()->screen();
  return static_cast<int>(1000 / std::clamp(screen->refreshRate(), 60.0, 240.0));
}

// Anything that moves or covers a view makes Qt repaint its window, so the tiles are checked then.
bool Surfaces::eventFilter(QObject* watched, QEvent* event) {
  // A dock is hidden before it stops floating, and then loses its native window.
  if (event->type() == QEvent::Hide && !event->spontaneous() && watched->parent() != nullptr) {
    const auto own = windows_.find(static_cast<QWidget*>(watched));
    if (own != windows_.end()) delete own->second;
  }
  if (event->type() == QEvent::UpdateRequest && find_tiles() != tiles_) request_frame();
  return false;
}

Surfaces::Tiles Surfaces::find_tiles() const {
  Tiles tiles;
  for (SurfaceWidget* widget : widgets_) {
    QWidget* top = widget->window();
    const QRegion visible = widget->visibleRegion();
    if (visible.isEmpty() || top->windowHandle() == nullptr) continue;
    const QPoint corner = widget->mapTo(top, QPoint());
    tiles[top].push_back({widget, {corner, widget->size()}, visible.translated(corner)});
  }
  return tiles;
}

void Surfaces::present() {
  if (is_held_) return;
  Tiles before = std::exchange(tiles_, find_tiles());
  std::erase_if(windows_, [&](const auto& entry) {
    const auto& [top, window] = entry;
    // Qt hands a dock's native children on to another window when it stops floating.
    if (tiles_.contains(top) && window && window->parent() == top->windowHandle()) return false;
    delete window;
    return true;
  });
  for (const auto& [top, tiles] : tiles_) present(*top, tiles, tiles != before[top]);
}

void Surfaces::present(QWidget& top, const std::vector<Tile>& tiles, bool moved) {
  QPointer<Window>& window = windows_[&top];
  if (!window) {
    window = new Window(top, *this);
    top.installEventFilter(this);
  }
  if (moved || !window->isVisible()) window->cover(tiles);
  if (!window->isExposed()) return;
  std::vector<SurfaceWidget*> changed;
  for (const Tile& tile : tiles) {
    if (tile.widget->is_outdated()) changed.push_back(tile.widget);
  }
  QElapsedTimer clock;
  clock.start();
  if ((changed.empty() && !window->stale) || !make_current(*window)) return;
  load_images(changed, sharers_);
  for (SurfaceWidget* widget : changed) widget->redraw();
  totals_.drawing_seconds += lap_seconds(clock);

  QOpenGLFunctions& gl = *context_.functions();
  const GLuint framebuffer = context_.defaultFramebufferObject();
  const auto clear = [&](const QRect& pixels, const QColor& color) {
    gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.glEnable(GL_SCISSOR_TEST);
    gl.glScissor(pixels.x(), pixels.y(), pixels.width(), pixels.height());
    gl.glClearColor(color.redF(), color.greenF(), color.blueF(), color.alphaF());
    gl.glClear(GL_COLOR_BUFFER_BIT);
    gl.glDisable(GL_SCISSOR_TEST);
  };
  // At a fractional scale, the mask may leave a pixel beside a view in sight.
  if (is_wayland() || std::fmod(window->devicePixelRatio(), 1) != 0) {
    clear(window->to_pixels(window->geometry()),
          is_wayland() ? QColor(0, 0, 0, 0) : top.palette().color(QPalette::Window));
  }
  for (const Tile& tile : tiles) {
    tile.widget->layers().show(framebuffer, window->to_pixels(tile.place).topLeft());
    if (!is_wayland()) continue;
    for (const QRect& covered : QRegion(tile.place) - tile.visible)
      clear(window->to_pixels(covered), QColor(0, 0, 0, 0));
  }
  gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  if (const GLenum error = gl.glGetError(); error != GL_NO_ERROR)
    qWarning("OpenGL error 0x%x", error);
  context_.swapBuffers(window);
  window->stale = false;
  totals_.presenting_seconds += lap_seconds(clock);
  ++totals_.frames;
}

}  // namespace sounder
