#pragma once

#include "core/data/axis.h"

namespace sounder {

/// Whether the axis holds true longitudes or latitudes; those of a rotated pole don't count.
bool is_longitude(const Axis& axis);
bool is_latitude(const Axis& axis);

}  // namespace sounder
