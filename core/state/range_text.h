#pragma once

#include "core/data/axis.h"

namespace sounder {

/// In an axis's units, both ends included. An end that was left out is infinite.
struct Bounds {
  double low = 0;
  double high = 0;
  /// One coordinate, which stands for the nearest.
  bool is_single = false;
};

/// Reads "V" or "LO:HI": numbers, degrees such as 60W, dates in the axis's calendar, or labels such
/// as DJF. Longitudes run eastwards from LO, so `high` may be a turn further. Throws UsageError.
Bounds parse_bounds(std::string_view text, const Axis& axis);

}  // namespace sounder
