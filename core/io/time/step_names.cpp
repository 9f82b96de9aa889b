#include "core/io/time/step_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/io/time/time_match.h"

namespace sounder {

std::string_view name_of_month(int month) {
  constexpr std::array kNames{"January",   "February", "March",    "April",
                              "May",       "June",     "July",     "August",
                              "September", "October",  "November", "December"};
  return kNames.at(month - 1);
}

std::string step_name(const Axis& axis, Index i) {
  if (counts_months(axis)) return std::string(name_of_month(static_cast<int>(i) + 1));
  std::string label = axis.label(i);
  const std::optional<TimeUnits> units = time_units(axis.units, axis.attributes);
  const std::optional<double> instant = units ? units->instant(axis.value(i)) : std::nullopt;
  if (!instant || axis.role != Role::time || axis.labels.empty()) return label;
  // The steps round it must all be of one length: scenes that lie months apart are no months.
  double shortest = INFINITY;
  double longest = 0;
  for (Index n = std::max<Index>(i - 2, 1); n < std::min(i + 4, axis.size); ++n) {
    const double days = std::abs(units->instant(axis.value(n)).value_or(NAN) -
                                 units->instant(axis.value(n - 1)).value_or(NAN)) /
                        kSecondsPerDay;
    shortest = std::fmin(shortest, days);
    longest = std::fmax(longest, days);
  }
  const Date date = date_at(*instant, units->calendar);
  const bool is_monthly = shortest > 27.9 && longest < 31.1 && axis.size > 2;
  if (is_climatology(axis) && shortest > 0.99) {
    const std::string month(name_of_month(date.month));
    return is_monthly ? month : fmt::format("{} {}", date.day, month);
  }
  const std::size_t month = label.find('-', 1);
  const std::size_t clock = label.find('T');
  if (month == std::string::npos) return label;
  if (shortest > 359 && longest < 367 && axis.size > 2) return label.substr(0, month);
  if (is_monthly) return label.substr(0, month + 3);
  if (clock == std::string::npos || (shortest > 0.99 && axis.size > 1))
    return label.substr(0, clock);
  label[clock] = ' ';
  return label.ends_with(":00") && shortest * kSecondsPerDay >= 60
             ? label.substr(0, label.size() - 3)
             : label;
}

}  // namespace sounder
