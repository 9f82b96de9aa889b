#pragma once

#include "views/space/frame.h"

namespace sounder {

/// The far sides of the box with their grid, and three labelled edges.
void add_box(const BoxFrame& frame, Figure& figure, Scenery& scenery);

/// The shores, at sea level or on the box's floor, if its ground is a map.
void add_coasts(Session& session, const BoxFrame& frame, Figure& figure, Scenery& scenery);

}  // namespace sounder
