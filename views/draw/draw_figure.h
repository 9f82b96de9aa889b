#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

struct Finish {
  /// Whether the paper is drawn too.
  bool paper = true;
  /// Whether the heading counts cells.
  bool counts = true;
};

/// `placement` may be newer than the figure: its pictures then move with the axes until fresh
/// ones arrive. `selections` lend the outlines of their brushes.
void draw_figure(Canvas& canvas, const Figure& figure, const Placement& placement,
                 const FigureSize& size, const Theme& theme,
                 const std::vector<Selection>& selections, Finish finish = {});

/// A message in place of a figure.
void draw_message(QPainter& painter, const FigureSize& size, const Theme& theme,
                  const std::string& text);

/// Those that `draw_figure` gives its canvas, in their order.
std::vector<const Image*> images_of(const Figure& figure);

}  // namespace sounder
