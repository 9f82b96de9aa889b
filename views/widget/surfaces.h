#pragma once

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QPointer>
#include <QWidget>

#include <functional>
#include <map>
#include <memory>

#include "views/stage/sharing.h"

namespace sounder {

class Overlay;
class SurfaceWidget;

/// Shows all the views of a top-level window on one native OpenGL surface, so that Qt never
/// composes the window. The surface lies over the views' widgets, is cut to their shape, and lets
/// all input through to them. One context serves every surface. GUI thread.
class Surfaces final : public QObject {
 public:
  /// Since the start.
  struct Totals {
    int frames = 0;
    double drawing_seconds = 0;
    double presenting_seconds = 0;
  };

  Surfaces(const GlInterop& sharers, std::function<void()> request_frame);
  ~Surfaces() override;

  void add(SurfaceWidget* widget);
  void remove(SurfaceWidget* widget);
  void request_frame() const { request_frame_(); }

  /// Nothing is presented from `hold` until `start`, which returns false without OpenGL 3.3.
  void hold() { is_held_ = true; }
  bool start();

  /// Draws the widgets whose appearance has changed, and presents the surfaces that hold any.
  void present();
  /// Makes the OpenGL context current, for work between frames.
  void make_current();
  /// The overlay for that many pixels to a point. The context must be current.
  Overlay& overlay(double ratio);

  /// The display's frame interval; or a longer one with software OpenGL, which takes its time from
  /// the cores that compute.
  int frame_interval_ms() const;
  /// OpenGL's name for its device; empty until something has been drawn.
  const std::string& renderer() const { return renderer_; }
  const Totals& totals() const { return totals_; }

 private:
  class Window;

  /// Where a widget lies in its top-level window, and the part of it that nothing covers.
  struct Tile {
    SurfaceWidget* widget;
    QRect place;
    QRegion visible;

    bool operator==(const Tile&) const = default;
  };
  using Tiles = std::map<QWidget*, std::vector<Tile>>;

  bool eventFilter(QObject* watched, QEvent* event) override;
  /// By top-level window.
  Tiles find_tiles() const;
  void present(QWidget& top, const std::vector<Tile>& tiles, bool moved);
  void create_context();
  bool make_current(QSurface& surface);

  const GlInterop& sharers_;
  std::function<void()> request_frame_;
  bool is_held_ = false;
  QOpenGLContext context_;
  QOffscreenSurface offscreen_;
  std::string renderer_;
  std::map<double, std::unique_ptr<Overlay>> overlays_;
  std::vector<SurfaceWidget*> widgets_;
  /// As last presented.
  Tiles tiles_;
  std::map<QWidget*, QPointer<Window>> windows_;
  Totals totals_;
};

}  // namespace sounder
