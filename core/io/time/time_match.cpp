#include "core/io/time/time_match.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace sounder {

bool counts_months(const Axis& axis) {
  return axis.size == 12 && to_lower(axis.name).find("month") != std::string::npos &&
         axis.value(11) - axis.value(0) == 11 && !time_units(axis.units, axis.attributes);
}

bool is_climatology(const Axis& axis) {
  if (counts_months(axis)) return true;
  const std::optional<TimeUnits> units = time_units(axis.units, axis.attributes);
  if (!units || axis.size < 2) return false;
  const std::optional<double> first = units->instant(axis.value(0));
  const std::optional<double> last = units->instant(axis.value(axis.size - 1));
  if (!first || !last || std::abs(*last - *first) >= 366 * kSecondsPerDay) return false;
  const auto says_so = [](const Attribute& own) {
    return own.name == "climatology" || own.name == "modulo";
  };
  return std::ranges::any_of(axis.attributes, says_so) ||
         date_at(*first, units->calendar).year == 0;
}

double same_date(double instant, Calendar from, Calendar to, std::optional<std::int64_t> year) {
  if (from == to && !year) return instant;
  const Date date = date_at(instant, from);
  const Date month{year.value_or(date.year), date.month, 1};
  const auto start = [](const Date& first, Calendar calendar) {
    return static_cast<double>(day_number(first, calendar)) * kSecondsPerDay;
  };
  const double seconds = instant - start({date.year, date.month, 1}, from);
  const double days = days_in_month(month.year, month.month, to);
  if ((from == Calendar::day_360) != (to == Calendar::day_360))
    return start(month, to) + seconds * days / days_in_month(date.year, date.month, from);
  return start(month, to) + std::min(seconds, days * kSecondsPerDay - 1);
}

std::optional<double> coordinate_of_date(const Axis& axis, double value, const TimeUnits& units) {
  const std::optional<double> instant = units.instant(value);
  if (!instant) return std::nullopt;
  if (counts_months(axis)) return axis.value(date_at(*instant, units.calendar).month - 1);
  const std::optional<TimeUnits> own = time_units(axis.units, axis.attributes);
  if (!own) return std::nullopt;
  if (!is_climatology(axis)) return own->value(same_date(*instant, units.calendar, own->calendar));
  // Its year starts with the month of its first step, which needn't be January.
  const double lowest = std::min(axis.value(0), axis.value(axis.size - 1));
  const Date first = date_at(own->instant(lowest).value_or(0), own->calendar);
  const bool next_year = date_at(*instant, units.calendar).month < first.month;
  return own->value(
      same_date(*instant, units.calendar, own->calendar, first.year + (next_year ? 1 : 0)));
}

}  // namespace sounder
