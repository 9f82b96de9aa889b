#pragma once

#include <QOpenGLPaintDevice>

#include "views/draw/canvas.h"
#include "views/widget/gl_images.h"
#include "views/widget/gl_layers.h"
#include "views/widget/overlay.h"

namespace sounder {

/// What a view's layers hold from earlier frames.
struct KeptParts {
  /// By Canvas::Part.
  std::array<std::optional<Digest>, 2> keys;
  /// How often any part has been drawn.
  int drawings = 0;
};

/// Draws one frame of a view into its layers. The picture is complete once the canvas is destroyed.
class ScreenCanvas final : public Canvas {
 public:
  ScreenCanvas(GlLayers& layers, KeptParts& kept, GlImages& images, Overlay& overlay,
               const FigureSize& size);
  ~ScreenCanvas() override;

  QPainter& painter() override { return painter_; }
  void image(const Image& image, const QRectF& target, const QRectF& clip) override;
  void stage(const Stage& stage, const QRectF& target, const QRectF& clip) override;
  void stroke(const Polyline& line, const QColor& color, double width) override;
  void fill_convex(const Polyline& corners, const QColor& color) override;
  void flush_lines() override;
  void keep(Part part, const QRectF& bounds, const std::function<Digest()>& key,
            const std::function<void()>& draw) override;

  /// Why a picture is absent, or "".
  const std::string& problem() const { return problem_; }

 private:
  QRectF in_pixels(const QRectF& rectangle) const;
  /// Suspends the painter while `draw` calls OpenGL, and then has it paint into the layer `next`.
  void with_native_gl(GlLayers::Layer next, const std::function<void()>& draw);
  void picture(const std::function<void()>& draw);

  GlLayers& layers_;
  KeptParts& kept_;
  GlImages& images_;
  Overlay& overlay_;
  FigureSize size_;
  QOpenGLPaintDevice device_;
  QPainter painter_;
  /// What the painter draws into.
  GlLayers::Layer bound_ = GlLayers::Layer::picture;
  std::size_t slot_ = 0;
  std::string problem_;
};

}  // namespace sounder
