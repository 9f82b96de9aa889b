#pragma once

#include <QWidget>

#include <optional>

#include "core/base/digest.h"
#include "views/widget/gl_layers.h"

namespace sounder {

class Surfaces;

/// An ordinary widget to layouts and to input, whose picture is drawn with OpenGL and shown on its
/// window's surface.
class SurfaceWidget : public QWidget {
 public:
  explicit SurfaceWidget(Surfaces& surfaces);
  ~SurfaceWidget() override;

  /// The widget's picture, which QWidget::grab can't capture.
  QImage picture();
  /// How often it has been drawn, and how long the last time took.
  int drawings() const { return drawings_; }
  double draw_seconds() const { return draw_seconds_; }

  bool is_outdated() const { return drawn_ != key(); }
  /// Uploads the textures that `redraw` needs. Both methods need the OpenGL context to be current.
  virtual void load_images() {}
  void redraw();
  /// May be called only after the widget has been drawn.
  GlLayers& layers() { return *layers_; }

 protected:
  /// A fingerprint of all that `draw` would show now. The widget is redrawn only when it changes.
  virtual Digest appearance() const = 0;
  /// Draws into `layers`, which are blank if `resized`.
  virtual void draw(bool resized) = 0;

  QSize pixels() const { return size() * devicePixelRatioF(); }
  bool event(QEvent* event) override;

 private:
  Digest key() const;

  Surfaces& surfaces_;
  std::unique_ptr<GlLayers> layers_;
  std::optional<Digest> drawn_;
  int drawings_ = 0;
  double draw_seconds_ = 0;
};

}  // namespace sounder
