#pragma once

#include "views/draw/canvas.h"
#include "views/draw/theme.h"
#include "views/figure/placement.h"

namespace sounder {

/// The far sides of the box.
void draw_panes(QPainter& painter, const Scenery& scenery, const Placement& placement,
                const Theme& theme);
/// Draws the labels of the box's edges that lie within the plot and cover no other label.
void draw_edge_labels(Canvas& canvas, const Scenery& scenery, const Placement& placement,
                      const Theme& theme);

}  // namespace sounder
