#pragma once

#include "core/data/axis.h"

namespace sounder {

/// From 1 for January.
std::string_view name_of_month(int month);

/// An index as a figure names it. A date has no more digits than tell it from its neighbours:
/// "1982", "1982-07", "2016-02-01 12:00", and on a climatology "January" or "15 January".
std::string step_name(const Axis& axis, Index i);

}  // namespace sounder
