#pragma once

// How the dates of one time axis meet those of another.

#include "core/io/time/steps.h"
#include "core/io/time/time_axis.h"

namespace sounder {

/// Whether an axis without dates counts the months from January to December.
bool counts_months(const Axis& axis);
/// Whether its steps stand for times of any year: it counts months, or has dates within one year
/// and says so, by CF's `climatology`, Ferret's `modulo` or the year 0.
bool is_climatology(const Axis& axis);

/// The same date and time of day in another calendar, and in `year` if that is given. To and from
/// months of 30 days it is the same share of the month. A 29 February that doesn't exist is the end
/// of the 28th.
double same_date(double instant, Calendar from, Calendar to, std::optional<std::int64_t> year = {});

/// A value in `units` as a coordinate of `axis`: the same date, or on a climatology the same time
/// of year. None if either has no date.
std::optional<double> coordinate_of_date(const Axis& axis, double value, const TimeUnits& units);

}  // namespace sounder
