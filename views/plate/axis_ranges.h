#pragma once

#include "views/figure/placement.h"

namespace sounder {

/// Whether the side has numbers along it, and so a label that the user can set.
bool is_numbered(const Figure& figure, const Scale& side);
/// Whether those numbers are its coordinates, so that a range of them can be typed.
bool takes_range(const Figure& figure, const Scale& side);

/// Shows just that range of one side, running the way that it does. Throws UsageError.
Command show_range(const Figure& figure, int view, Interval Window::*side, Interval range);

}  // namespace sounder
