#include "core/io/time/periods.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"

namespace sounder {
namespace {

constexpr std::array<std::string_view, 4> kPeriodNames{"month", "season", "year", "dayofyear"};
constexpr std::array kSeasonNames{"DJF", "MAM", "JJA", "SON"};
constexpr std::array kMonthNames{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                 "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

}  // namespace

std::optional<Period> parse_period(std::string_view name) {
  const auto* found = std::ranges::find(kPeriodNames, name);
  if (found == kPeriodNames.end()) return std::nullopt;
  return static_cast<Period>(found - kPeriodNames.begin());
}

Index period_number(const Date& date, Calendar calendar, Period period) {
  switch (period) {
    case Period::month: return date.month;
    case Period::season: return date.month % 12 / 3;
    case Period::year: return date.year;
    case Period::dayofyear: break;
  }
  return day_number(date, calendar) - day_number({date.year}, calendar) + 1;
}

Range period_numbers(Period period, Calendar calendar, Index first, Index last) {
  switch (period) {
    case Period::month: return {1, 12};
    case Period::season: return {0, 4};
    case Period::year: return {first, last - first + 1};
    case Period::dayofyear: break;
  }
  return {1, day_number({2001}, calendar) - day_number({2000}, calendar)};
}

Axis period_axis(Period period, Range numbers) {
  Axis axis{std::string(kPeriodNames.at(static_cast<std::size_t>(period))), numbers.count,
            Role::time};
  for (Index number = numbers.begin; number < numbers.end(); ++number) {
    if (period != Period::season) axis.values.push_back(static_cast<double>(number));
    axis.labels.push_back(period == Period::season  ? kSeasonNames.at(number)
                          : period == Period::month ? kMonthNames.at(number - 1)
                                                    : std::to_string(number));
  }
  return axis;
}

std::optional<Period> period_of(const Axis& axis) {
  std::string_view name = axis.name;
  name = name.substr(0, name.find_last_not_of('_') + 1);
  const std::optional<Period> period =
      parse_period(to_lower(name.substr(name.find_last_of("./") + 1)));
  if (!period || axis.units.find(" since ") != std::string::npos) return std::nullopt;
  if (period == Period::season)
    return std::ranges::equal(axis.labels, kSeasonNames) ? period : std::nullopt;
  const auto fits = [&](double value) {
    return value == std::round(value) &&
           (period == Period::year ||
            (value >= 1 && value <= (period == Period::month ? 12 : 366)));
  };
  return !axis.values.empty() && std::ranges::all_of(axis.values, fits) ? period : std::nullopt;
}

}  // namespace sounder
