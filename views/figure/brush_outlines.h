#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// The lines that show a brush in a figure, whose `window` may hold several turns of the globe.
/// One that was drawn on another map of the same places is projected anew. None if it is a brush
/// on other fields.
std::vector<Polyline> outlines_of(const Brush& brush, const Figure& figure, const Window& window);

/// Whether a brush holds a point of the figure, and can be moved there.
bool can_grab(const Brush& brush, const Figure& figure, Point point);

}  // namespace sounder
