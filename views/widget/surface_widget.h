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

  /// What it shows, which QWidget::grab can't see.
  QImage picture();
  /// How often it has been drawn, and how long the last time took.
  int drawings() const { return drawings_; }
  double draw_seconds() const { return draw_seconds_; }

  bool is_outdated() const { return drawn_ != key(); }
  /// Fills the textures that `redraw` would. For both, the context must be current.
  virtual void load_images() {}
  void redraw();
  /// Once it has been drawn.
  GlLayers& layers() { return *layers_; }

 protected:
  /// Stands for all that `draw` would show now. It is drawn again only for another.
  virtual Digest appearance() const = 0;
  /// Into `layers`, which are blank if `resized`.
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
