#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// The lines that show a brush in a figure, whose `window` may hold several turns of the globe. A
/// brush that was drawn on another map of the same places is projected onto this map. A brush on
/// other fields has no lines.
std::vector<Polyline> outlines_of(const Brush& brush, const Figure& figure, const Window& window);

/// Whether a brush holds a point of the figure, and can be moved there.
bool can_grab(const Brush& brush, const Figure& figure, Point point);

}  // namespace sounder
