#pragma once

#include "core/data/axis.h"
#include "core/io/time/calendar.h"

namespace sounder {

/// What dates are grouped by.
enum class Period : std::uint8_t { month, season, year, dayofyear };

std::optional<Period> parse_period(std::string_view name);

/// The month and the day of the year count from 1, and the season from 0 for December to February.
Index period_number(const Date& date, Calendar calendar, Period period);

/// The numbers that a period can have in that calendar; for years, those from `first` to `last`.
Range period_numbers(Period period, Calendar calendar, Index first, Index last);

/// A time axis without dates, with an index for each of those numbers.
Axis period_axis(Period period, Range numbers);
/// What the indices of such an axis stand for, also where xarray has made it; else none.
std::optional<Period> period_of(const Axis& axis);

}  // namespace sounder
