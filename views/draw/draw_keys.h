#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

/// On screen. Gives the dashes of a line.
std::vector<Polyline> dashes_of(const Polyline& line, double dash = 6, double gap = 4);

/// A figure's shaded areas, which lie under its curves.
void draw_areas(QPainter& painter, const Figure& figure, const Placement& placement,
                const Theme& theme);
/// Its marks, the grips of its handles, and its legend.
void draw_keys(Canvas& canvas, const Figure& figure, const Placement& placement,
               const FigureSize& size, const Theme& theme);

}  // namespace sounder
