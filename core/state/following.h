#pragma once

// The axes of different data sets move together: each shows the step that is nearest to the same
// date, depth, longitude or latitude.

#include "core/state/document.h"

namespace sounder {

/// Converts a coordinate of `from` to a coordinate of `to`, by its date, depth or degrees. A
/// climatology matches every date, by the time of year. None if the axes measure different things.
std::optional<double> coordinate_on(const Axis& to, const Axis& from, double coordinate);
/// The index nearest to `coordinate`. Longitudes are compared modulo 360°.
Index nearest_index(const Axis& axis, double coordinate);
/// The index of `to` that is nearest to an index of `from`.
std::optional<Index> index_on(const Axis& to, const Axis& from, Index index);

/// Metres below sea level for one of a vertical axis's units; none for pressures and model levels.
std::optional<double> metres_down(const Axis& axis);

/// Whether the two axes belong to different data sets, and the leader's coordinates convert to the
/// follower's.
bool can_lead(const Axis& leader, const Axis& follower, const Dataset& data);
/// The axis whose current coordinate `axis` takes while it has no index of its own; or null.
AxisPtr leader_of(const Document& document, const Axis& axis);

}  // namespace sounder
