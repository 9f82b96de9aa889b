#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"

class QSurface;

namespace sounder {

/// Draws into a picture or a file, on any thread that may read the figure's buffers.
class FileCanvas final : public Canvas {
 public:
  /// `scale` is the device's pixels for each point. A program with a window passes an offscreen
  /// `surface` for OpenGL; others pass null.
  FileCanvas(QPaintDevice& device, double scale, QSurface* surface);

  QPainter& painter() override { return painter_; }
  void image(const Image& image, const QRectF& target, const QRectF& clip) override;
  void stage(const Stage& stage, const QRectF& target, const QRectF& clip) override;
  void stroke(const Polyline& line, const QColor& color, double width) override;
  void fill_convex(const Polyline& corners, const QColor& color) override;

 private:
  QPainter painter_;
  QSurface* surface_;
};

/// Throws std::bad_alloc.
QImage blank_image(PixelSize size, QImage::Format format);

/// A figure as the window would show it.
QImage draw_picture(const Figure& figure, const Document& document, int view,
                    const FigureSize& size, const Theme& theme);

}  // namespace sounder
