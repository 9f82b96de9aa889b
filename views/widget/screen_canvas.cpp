#include "views/widget/screen_canvas.h"

#include <QOpenGLContext>
#include <QOpenGLFunctions>

namespace sounder {
namespace {

/// Qt uploads letters in rows of whole words, and expects OpenGL's default for that. Newer versions
/// of VTK and Dear ImGui leave another alignment behind, which garbles them.
void restore_alignment() {
  QOpenGLContext::currentContext()->functions()->glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
}

}  // namespace

ScreenCanvas::ScreenCanvas(GlLayers& layers, KeptParts& kept, GlImages& images, Overlay& overlay,
                           const FigureSize& size)
    : layers_(layers),
      kept_(kept),
      images_(images),
      overlay_(overlay),
      size_(size),
      device_(layers.size()) {
  overlay.begin(size);
  layers.bind(GlLayers::Layer::picture, true);
  restore_alignment();
  device_.setDevicePixelRatio(size.ratio);
  device_.setPaintFlipped(true);
  painter_.begin(&device_);
  // Subpixel antialiasing is off, since a transparent layer can't hold its coloured fringes.
  QFont font = painter_.font();
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  painter_.setFont(font);
}

ScreenCanvas::~ScreenCanvas() {
  painter_.end();
  overlay_.draw();
}

QRectF ScreenCanvas::in_pixels(const QRectF& rectangle) const {
  return {rectangle.topLeft() * size_.ratio, rectangle.size() * size_.ratio};
}

void ScreenCanvas::with_native_gl(GlLayers::Layer next, const std::function<void()>& draw) {
  painter_.beginNativePainting();
  if (overlay_.has_drawing()) {
    overlay_.draw();
    overlay_.begin(size_);
  }
  draw();
  layers_.bind(bound_ = next, true);
  restore_alignment();
  painter_.endNativePainting();
}

void ScreenCanvas::picture(const std::function<void()>& draw) {
  with_native_gl(GlLayers::Layer::picture, [&] {
    layers_.bind(GlLayers::Layer::picture, false);
    try {
      draw();
    } catch (const DeviceError& error) {
      qWarning("%s", error.what());  // the engine meets the same fault, and turns to the CPU
    } catch (const std::exception&) {
      problem_ = "This can't be drawn: " + describe(std::current_exception());
    }
  });
}

void ScreenCanvas::image(const Image& image, const QRectF& target, const QRectF& clip) {
  picture([&] {
    images_.draw(slot_++, image, in_pixels(target), in_pixels(clip).toRect(), layers_.size());
  });
}

void ScreenCanvas::stage(const Stage& stage, const QRectF& target, const QRectF& clip) {
  // Four samples to a pixel smooth the edges, unless the pixels are fine enough as they are.
  const int samples = size_.ratio < 2 ? 2 : 1;
  picture([&] {
    images_.draw(stage, samples, in_pixels(target), in_pixels(clip).toRect(), layers_.size());
  });
}

void ScreenCanvas::stroke(const Polyline& line, const QColor& color, double width) {
  overlay_.stroke(line, color, width);
}

void ScreenCanvas::fill_convex(const Polyline& corners, const QColor& color) {
  overlay_.fill_convex(corners, color);
}

void ScreenCanvas::flush_lines() {
  if (overlay_.has_drawing()) with_native_gl(bound_, [] {});
}

void ScreenCanvas::keep(Part part, const QRectF& bounds, const std::function<Digest()>& key,
                        const std::function<void()>& draw) {
  const auto layer = part == Part::backdrop ? GlLayers::Layer::backdrop : GlLayers::Layer::marks;
  const Digest wanted = key();
  if (std::exchange(kept_.keys.at(static_cast<std::size_t>(part)), wanted) != wanted) {
    with_native_gl(layer, [&] { layers_.clear(layer); });
    painter_.save();
    draw();
    painter_.restore();
    ++kept_.drawings;
  }
  with_native_gl(GlLayers::Layer::picture, [&] {
    if (part == Part::backdrop) return layers_.copy(layer, GlLayers::Layer::picture);
    layers_.bind(GlLayers::Layer::picture, false);
    images_.blend(layers_.texture(layer), QRectF({}, layers_.size()),
                  in_pixels(bounds).toAlignedRect(), layers_.size());
  });
}

}  // namespace sounder
