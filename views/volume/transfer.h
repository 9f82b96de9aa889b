#pragma once

#include "core/data/color_maps.h"
#include "core/state/view_state.h"

namespace sounder {

/// `map` with the stops' opacities as its alpha, and with the stops' colours where they have any.
/// Both change linearly from stop to stop, and stay constant beyond the outer stops.
ColorMap apply_stops(const ColorMap& map, const std::vector<OpacityStop>& stops);

}  // namespace sounder
