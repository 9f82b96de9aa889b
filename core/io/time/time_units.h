#pragma once

#include <string>
#include <vector>

#include "core/io/time/calendar.h"

namespace sounder {

constexpr double kSecondsPerDay = 86'400;

/// What "days since 1990-01-01" means. An instant is given in seconds since the calendar's
/// 1970-01-01T00:00:00 UTC.
struct TimeUnits {
  Calendar calendar = Calendar::standard;
  /// The length of the unit: in seconds, or else in months of the calendar, which are uneven.
  double unit_seconds = kSecondsPerDay;
  int unit_months = 0;
  Date origin;
  /// From the origin's midnight in UTC, so it may be negative.
  double origin_seconds = 0;

  /// None if `value` isn't finite or lies more than 30 million years away.
  std::optional<double> instant(double value) const;
  /// The inverse of `instant`.
  double value(double instant) const;

  bool operator==(const TimeUnits&) const = default;
};

/// Reads "UNIT since DATE [TIME] [ZONE]". None if any part is unknown or the date doesn't exist.
std::optional<TimeUnits> parse_time_units(std::string_view text, Calendar calendar);

/// ISO 8601, all in one form: dates if every instant is a midnight, else with the time to the
/// second, or to the millisecond where seconds would not tell neighbours apart.
std::vector<std::string> format_instants(const std::vector<double>& instants, Calendar calendar);

}  // namespace sounder
