#include "views/widget/surface_widget.h"

#include <QElapsedTimer>
#include <QEvent>

#include "views/widget/surfaces.h"

namespace sounder {

SurfaceWidget::SurfaceWidget(Surfaces& surfaces) : surfaces_(surfaces) {
  // This background shows only until the surface has followed a change of the layout.
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  surfaces.add(this);
}

SurfaceWidget::~SurfaceWidget() {
  surfaces_.remove(this);
  if (layers_) surfaces_.make_current();
}

Digest SurfaceWidget::key() const {
  return Digest::of(appearance(), width(), height(), devicePixelRatioF());
}

void SurfaceWidget::redraw() {
  QElapsedTimer clock;
  clock.start();
  const bool resized = !layers_ || layers_->size() != pixels();
  if (resized) layers_ = std::make_unique<GlLayers>(pixels());
  draw(resized);
  drawn_ = key();
  ++drawings_;
  draw_seconds_ = static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

QImage SurfaceWidget::picture() {
  surfaces_.present();
  surfaces_.make_current();
  if (is_outdated()) redraw();
  return layers_->read_picture();
}

bool SurfaceWidget::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Paint || type == QEvent::Show || type == QEvent::Hide)
    surfaces_.request_frame();
  return QWidget::event(event);
}

}  // namespace sounder
