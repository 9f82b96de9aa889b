#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

/// Draws the title; on paper, the rest of the heading too.
void draw_title(QPainter& painter, const Figure& figure, const Rect& plot, const FigureSize& size,
                const Theme& theme, bool counts);
/// Draws the line under the title, and the remark; nothing on paper. Without `counts`, that line
/// only names the selections.
void draw_heading(QPainter& painter, const Figure& figure, const Rect& plot, const FigureSize& size,
                  const Theme& theme, bool counts);

}  // namespace sounder
