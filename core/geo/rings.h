#pragma once

// Lines and rings on the globe, and the areas that rings enclose on a map. Rings are closed by a
// last point that equals the first, and enclose by the even-odd rule.

#include "core/geo/projection.h"

namespace sounder {

/// Each step goes the shorter way round, so that the longitudes never jump.
GeoLine without_jumps(GeoLine line);
/// With points put in, so that no step is longer than so many degrees of either coordinate.
GeoLine in_steps(const GeoLine& line, double longest);
/// A ring whose longitudes don't jump. If it ends a turn of the globe from its start, it is closed
/// over the nearer pole.
GeoLine closed_over_pole(GeoLine ring);

/// What a ring encloses within an ascending box (Sutherland and Hodgman); empty for nothing.
Polyline ring_within(Polyline ring, const MapWindow& box);
/// The same within a range, from each turn of the globe that reaches it.
std::vector<GeoLine> rings_within(const GeoLine& ring, const GeoRange& range);

/// What a ring encloses on a map. `range` holds all that is to be seen.
std::vector<Polyline> rings_on_map(const GeoLine& ring, const MapProjection& map,
                                   const GeoRange& range);

}  // namespace sounder
