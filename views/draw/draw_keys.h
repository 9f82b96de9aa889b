#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

/// Cuts a line into dashes. All lengths are in screen coordinates.
std::vector<Polyline> dashes_of(const Polyline& line, double dash = 6, double gap = 4);

/// A figure's shaded areas, which lie under its curves.
void draw_areas(QPainter& painter, const Figure& figure, const Placement& placement,
                const Theme& theme);
/// Draws a figure's marks, the grips of its handles, and its legend.
void draw_keys(Canvas& canvas, const Figure& figure, const Placement& placement,
               const FigureSize& size, const Theme& theme);

}  // namespace sounder
