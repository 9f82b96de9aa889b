#pragma once

#include "core/data/axis.h"
#include "core/io/metadata.h"

namespace sounder::cf {

/// Whether a variable's metadata promise dates: by a unit since an origin, or as digits (YYYYMMDD).
bool holds_dates(std::string_view name, const std::vector<Attribute>& attributes);

/// Labels an axis that has its values, units and attributes, or says why not. Dates that are
/// written as digits become days. `ends` has the two ends of each step, or nothing; means that are
/// stamped at their ends are moved to their middles.
void date_axis(Axis& axis, std::vector<double>& ends, io::Notices& notices);

}  // namespace sounder::cf
