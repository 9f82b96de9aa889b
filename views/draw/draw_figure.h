#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

struct DrawOptions {
  /// Whether the figure's background is filled.
  bool paper = true;
  /// Whether the heading counts cells.
  bool counts = true;
};

/// `placement` may be newer than the figure: the figure's pictures then move with the axes until
/// fresh ones arrive. The outlines of the brushes in `selections` are drawn too.
void draw_figure(Canvas& canvas, const Figure& figure, const Placement& placement,
                 const FigureSize& size, const Theme& theme,
                 const std::vector<Selection>& selections, DrawOptions finish = {});

/// A message in place of a figure.
void draw_message(QPainter& painter, const FigureSize& size, const Theme& theme,
                  const std::string& text);

/// The images that `draw_figure` passes to its canvas, in the order of drawing.
std::vector<const Image*> images_of(const Figure& figure);

}  // namespace sounder
