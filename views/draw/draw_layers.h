#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

void draw_drawing(Canvas& canvas, const Drawing& drawing, const Placement& placement,
                  const Theme& theme);
/// Fills rings, which are in the plot's coordinates, by the even-odd rule.
void fill_rings(QPainter& painter, const std::vector<Polyline>& rings, const Placement& placement,
                const QColor& color);
/// The keys of a figure's layers, in rows under its plot.
void draw_layer_keys(Canvas& canvas, const Figure& figure, const Placement& placement,
                     const FigureSize& size, const Theme& theme);

}  // namespace sounder
