#pragma once

#include <QColor>
#include <QPainter>
#include <QRectF>

#include "views/figure/figure.h"

namespace sounder {

struct Stage;

/// What a figure is drawn on, in points. Text and fills go straight to the painter; pictures and
/// smooth lines take another way on screen than into a file.
class Canvas {
 public:
  /// What lies behind a figure's pictures and covers all of the canvas, and what lies on them.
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
  /// Has what the painter draws from now on cover the lines so far.
  virtual void flush_lines() {}
  /// Calls `draw`, unless the canvas has kept the part from a frame that had the same `key`. It
  /// draws no pictures, and nothing beyond `bounds`.
  virtual void keep(Part /*part*/, const QRectF& /*bounds*/, const std::function<Digest()>& /*key*/,
                    const std::function<void()>& draw) {
    draw();
  }
};

}  // namespace sounder
