#include "views/draw/file_canvas.h"

#include <QOpenGLContext>

#include "core/base/error.h"
#include "views/draw/draw_figure.h"
#include "views/stage/offscreen.h"

namespace sounder {

FileCanvas::FileCanvas(QPaintDevice& device, double scale, QSurface* surface)
    : painter_(&device), surface_(surface) {
  painter_.setRenderHints(QPainter::Antialiasing | QPainter::LosslessImageRendering);
  painter_.scale(scale, scale);
}

// A figure is exported as it was computed, so its pictures never reach beyond their places.
void FileCanvas::image(const Image& image, const QRectF& /*target*/, const QRectF& clip) {
  QImage pixels = blank_image(image.size, QImage::Format_RGBA8888_Premultiplied);
  image.pixels->read({0, image.size.area()}, pixels.bits());
  painter_.drawImage(clip, pixels);
}

void FileCanvas::stage(const Stage& stage, const QRectF& /*target*/, const QRectF& clip) {
  QImage pixels = blank_image(stage.pixels, QImage::Format_RGBA8888_Premultiplied);
  // NVIDIA's driver refuses an EGL context to a program whose window has one from GLX.
  std::optional<OffscreenContext> without_display;
  std::optional<QOpenGLContext> like_window;
  if (surface_ == nullptr) {
    without_display.emplace();
  } else if (!like_window.emplace().create() || !like_window->makeCurrent(surface_)) {
    throw DataError("OpenGL has no context to draw the surface in");
  }
  render_offscreen(stage, reinterpret_cast<Rgba*>(pixels.bits()));
  painter_.drawImage(clip, pixels);
}

void FileCanvas::stroke(const Polyline& line, const QColor& color, double width) {
  QPolygonF points;
  for (const Point& point : line) points.append({point.x, point.y});
  if (points.size() == 1) {
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(color);
    painter_.drawEllipse(points[0], 1.5 * width, 1.5 * width);
    painter_.setBrush(Qt::NoBrush);
    return;
  }
  painter_.setPen(QPen(color, width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
  painter_.drawPolyline(points);
}

void FileCanvas::fill_convex(const Polyline& corners, const QColor& color) {
  QPolygonF points;
  for (const Point& point : corners) points.append({point.x, point.y});
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(color);
  painter_.drawConvexPolygon(points);
  painter_.setBrush(Qt::NoBrush);
}

QImage blank_image(PixelSize size, QImage::Format format) {
  QImage image(size.width, size.height, format);
  if (image.isNull()) throw std::bad_alloc();
  return image;
}

QImage draw_picture(const Figure& figure, const Document& document, int view,
                    const FigureSize& size, const Theme& theme) {
  const QSize pixels = (QSizeF(size.width, size.height) * size.ratio).toSize();
  QImage image =
      blank_image({pixels.width(), pixels.height()}, QImage::Format_ARGB32_Premultiplied);
  image.fill(theme.paper);
  FileCanvas canvas(image, size.ratio, nullptr);
  draw_figure(canvas, figure, place(figure, size, document, view), size, theme,
              document.selections);
  return image;
}

}  // namespace sounder
