#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

/// On paper it draws all of the heading.
void draw_title(QPainter& painter, const Figure& figure, const Rect& plot, const FigureSize& size,
                const Theme& theme, bool counts);
/// On screen: the line under the title, and the remark. Without `counts`, that line only names the
/// selections.
void draw_heading(QPainter& painter, const Figure& figure, const Rect& plot, const FigureSize& size,
                  const Theme& theme, bool counts);

}  // namespace sounder
