#include "views/figure/date_ticks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/io/time/step_names.h"
#include "core/io/time/time_match.h"

namespace sounder {
namespace {

constexpr double kSecondsPerMonth = 30.44 * kSecondsPerDay;

std::vector<Tick> label_ticks(const Axis& axis, const Interval& range, double count) {
  std::vector<Tick> ticks;
  for (Index i = 0; i < axis.size; ++i) {
    const double value = axis.value(i);
    if (value < range.low || value > range.high) continue;
    if (ticks.empty() || std::abs(value - ticks.back().value) >= range.span() / count)
      ticks.push_back({value, axis.labels[i]});
  }
  return ticks;
}

/// The first of `steps` that is at least `least`. If all are smaller, the last step is multiplied
/// by 1, 2 or 5 times a power of ten.
Index first_step(std::initializer_list<Index> steps, double least) {
  for (const Index step : steps) {
    if (static_cast<double>(step) >= least) return step;
  }
  for (Index decade = std::rbegin(steps)[0];; decade *= 10) {
    for (const Index factor : {1, 2, 5}) {
      if (static_cast<double>(factor * decade) >= least) return factor * decade;
    }
  }
}

/// Ticks at the first days of months or years. Their values are instants, like the ends of `seen`.
std::vector<Tick> month_ticks(const Interval& seen, double apart, Calendar calendar,
                              bool any_year) {
  const Index step = first_step({1, 2, 3, 6, 12}, apart / kSecondsPerMonth);
  const Date first = date_at(seen.low, calendar);
  std::vector<Tick> ticks;
  for (Index n = floor_divide(12 * first.year + first.month - 1, step) * step;; n += step) {
    const Index year = floor_divide(n, 12);
    const int month = static_cast<int>(n - 12 * year) + 1;
    const double at = static_cast<double>(day_number({year, month, 1}, calendar)) * kSecondsPerDay;
    if (at > seen.high) return ticks;
    if (at < seen.low) continue;
    ticks.push_back({at, any_year     ? month_name(month)
                         : step >= 12 ? std::to_string(year)
                                      : fmt::format("{:04}-{:02}", year, month)});
  }
}

/// At whole days, hours, minutes or seconds. A midnight shows its date.
std::vector<Tick> clock_ticks(const Interval& seen, double apart, Calendar calendar) {
  constexpr Index kHour = 3600;
  constexpr Index kDay = 24 * kHour;
  const Index step =
      first_step({1, 5, 15, 60, 300, 900, kHour, 3 * kHour, 6 * kHour, 12 * kHour, kDay}, apart);
  std::vector<Tick> ticks;
  for (auto n = static_cast<Index>(std::ceil(seen.low / static_cast<double>(step))) * step;
       static_cast<double>(n) <= seen.high; n += step) {
    const Date date = date_of(floor_divide(n, kDay), calendar);
    const Index second = n - floor_divide(n, kDay) * kDay;
    std::string text = fmt::format("{:02}:{:02}", second / kHour, second / 60 % 60);
    if (step < 60) text += fmt::format(":{:02}", second % 60);
    const std::string day = fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
    const bool no_midnight = date == date_at(seen.high, calendar) && ticks.empty();
    ticks.push_back({static_cast<double>(n), second == 0   ? day
                                             : no_midnight ? fmt::format("{} {}", day, text)
                                                           : text});
  }
  return ticks;
}

}  // namespace

std::vector<Tick> date_ticks(const Axis& axis, const Interval& range, double count) {
  const auto [low, high] = std::minmax(range.low, range.high);
  const std::optional<TimeUnits> units = time_units(axis.units, axis.attributes);
  const auto first = units ? units->instant(low) : std::nullopt;
  const auto last = units ? units->instant(high) : std::nullopt;
  if (!first || !last)
    return axis.labels.empty() ? number_ticks(range, count) : label_ticks(axis, {low, high}, count);
  const Interval seen{*first, *last};
  // Ticks are no closer than the axis's steps, unless only a few steps are in view, so that daily
  // data gets no ticks at hours.
  const double step = axis.size > 1 ? std::abs(axis.value(1) - axis.value(0)) / (high - low) : 0;
  const double apart = seen.span() * std::max(1 / count, std::min(0.9 * step, 0.3));
  std::vector<Tick> ticks = apart > 10 * kSecondsPerDay
                                ? month_ticks(seen, apart, units->calendar, is_climatology(axis))
                                : clock_ticks(seen, apart, units->calendar);
  for (Tick& tick : ticks) tick.value = units->value(tick.value);
  return ticks.size() > 1 || axis.labels.empty() ? ticks : label_ticks(axis, {low, high}, count);
}

std::string month_name(int month) { return std::string(name_of_month(month).substr(0, 3)); }

}  // namespace sounder
