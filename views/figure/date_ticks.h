#pragma once

#include "views/figure/ticks.h"

namespace sounder {

/// About `count` ticks within `range` of an axis that has labels: at round dates of its calendar,
/// or else at some of its indices.
std::vector<Tick> date_ticks(const Axis& axis, const Interval& range, double count);

/// "Jan" for 1.
std::string month_name(int month);

}  // namespace sounder
