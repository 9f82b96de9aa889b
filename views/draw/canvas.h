#pragma once

#include <QColor>
#include <QPainter>
#include <QRectF>

#include "views/figure/figure.h"

namespace sounder {

struct Stage;

/// What a figure is drawn on, in points. Text and fills go straight to the painter. Pictures and
/// smooth lines have virtual methods, since the screen and a file draw them differently.
class Canvas {
 public:
  /// The parts that a canvas may cache: the backdrop fills the canvas behind the figure's pictures,
  /// and the marks lie on top of the pictures.
  enum class Part { backdrop, marks };

  virtual ~Canvas() = default;

  virtual QPainter& painter() = 0;
  /// Stretches `image` over `target` without smoothing, and shows the part within `clip`.
  virtual void image(const Image& image, const QRectF& target, const QRectF& clip) = 0;
  /// The same for a picture that VTK draws.
  virtual void stage(const Stage& stage, const QRectF& target, const QRectF& clip) = 0;
  /// A line of one point is a dot.
  virtual void stroke(const Polyline& line, const QColor& color, double width) = 0;
  virtual void fill_convex(const Polyline& corners, const QColor& color) = 0;
  /// Draws the pending lines now, so that the painter's later drawing covers them.
  virtual void flush_lines() {}
  /// Calls `draw`, unless the canvas has cached the part from a frame that had the same `key`.
  /// `draw` must draw no pictures, and nothing beyond `bounds`.
  virtual void keep(Part /*part*/, const QRectF& /*bounds*/, const std::function<Digest()>& /*key*/,
                    const std::function<void()>& draw) {
    draw();
  }
};

}  // namespace sounder
