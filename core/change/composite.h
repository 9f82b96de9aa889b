#pragma once

#include "core/change/dates.h"
#include "core/change/series.h"

namespace sounder::change {

/// One frame for each range of `frames`, along `axis`, which takes the place of the time axis.
FieldPtr composite_field(const Series& series, std::string name, AxisPtr axis,
                         const Periods& periods, Preparation::Summary summary);

}  // namespace sounder::change
