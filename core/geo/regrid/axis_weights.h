#pragma once

// Weights from one axis to another. These functions throw UsageError if the two can't be compared.

#include "core/data/axis.h"
#include "core/geo/regrid/sparse_weights.h"

namespace sounder {

/// Along x or y: longitudes, latitudes, or coordinates whose units convert.
SparseWeights horizontal_weights(const Axis& from, const Axis& to, RegridMethod method);

/// From levels to others in the same units. Every method but `nearest` is linear.
SparseWeights level_weights(std::span<const double> from, std::span<const double> to,
                            RegridMethod method);

/// In time_weights.cpp. `to` may also hold the dates of points, in any order and with no role. It
/// also throws if `from` covers none of those dates.
SparseWeights time_weights(const Axis& from, const Axis& to, RegridMethod method);

}  // namespace sounder
