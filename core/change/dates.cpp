#include "core/change/dates.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/time/steps.h"

namespace sounder::change {
namespace {

constexpr Index kMostPeriods = Index{1} << 20;

void require_order(const Axis& time) {
  if (time.is_monotonic()) return;
  throw UsageError(fmt::format("the frames along {} are out of order, or share a date", time.name));
}

/// Runs of months, which are counted from January of the year 0.
struct Schedule {
  Index first;
  Index length;
  Index every;

  Index start(Index period) const { return first + period * every; }
  std::optional<Index> period_of(Index month) const {
    const Index period = floor_divide(month - first, every);
    return month - start(period) < length ? std::optional(period) : std::nullopt;
  }
  std::string label(Index period) const {
    constexpr std::array kSeasons{"DJF", "MAM", "JJA", "SON"};
    const Index first_year = floor_divide(start(period), 12);
    const Index last_year = floor_divide(start(period) + length - 1, 12);
    if (every == 3) return fmt::format("{} {}", last_year, kSeasons.at(period - 4 * last_year));
    return first_year == last_year ? std::to_string(last_year)
                                   : fmt::format("{}/{}", first_year, last_year);
  }
};

Schedule schedule_of(const Preparation& preparation) {
  if (preparation.period == Preparation::Period::season) return {-1, 3, 3};
  const int first = preparation.first_month;
  const int last = preparation.last_month;
  if (std::min(first, last) < 1 || std::max(first, last) > 12) {
    throw UsageError("months run from 1 to 12");
  }
  return {first - 1, (last - first + 12) % 12 + 1, 12};
}

/// Whether the series starts, or ends, within the period that holds its outermost frame: another
/// frame would have fitted, and the other periods have theirs.
bool is_cut_short(const std::map<Index, Range>& found, Index outermost, bool at_start,
                  const TimeSteps& spans, const Schedule& schedule, Calendar calendar) {
  const auto margin = [&](Index period, Range frames) {
    const Index month = schedule.start(period) + (at_start ? 0 : schedule.length);
    const double edge = start_of_month(month, calendar);
    return std::min(std::abs(spans.centre(frames.begin) - edge),
                    std::abs(spans.centre(frames.end() - 1) - edge));
  };
  std::optional<double> own;
  std::vector<double> others;
  for (const auto& [period, frames] : found) {
    if (frames.holds({outermost, 1})) {
      own = margin(period, frames);
    } else {
      others.push_back(margin(period, frames));
    }
  }
  // A period holds its first instant and not its last.
  const double step = spans.step(outermost);
  if (!own || *own < step + (at_start ? -1 : 1)) return false;
  return others.empty() || *own > median_of(others) + step / 2;
}

}  // namespace

Periods periods_of(const Axis& time, Range frames, const Preparation& preparation) {
  const std::optional<TimeUnits> units = date_units_of(time);
  if (!units) throw UsageError(fmt::format("a composite needs dates, and {} has none", time.name));
  require_order(time);
  const Schedule schedule = schedule_of(preparation);
  const TimeSteps spans(time);
  std::map<Index, Range> found;
  for (Index i = frames.begin; i < frames.end(); ++i) {
    if (const auto period = schedule.period_of(month_of(spans.centre(i), units->calendar))) {
      ++found.try_emplace(*period, Range{i, 0}).first->second.count;
    }
  }
  if (found.empty()) throw UsageError("no frame is dated in the chosen months");
  std::vector<Index> cut_short;
  const bool rising = time.value(frames.begin) <= time.value(frames.end() - 1);
  for (const bool at_start : {true, false}) {
    const Index outermost = at_start == rising ? frames.begin : frames.end() - 1;
    if (is_cut_short(found, outermost, at_start, spans, schedule, units->calendar))
      cut_short.push_back(outermost);
  }
  const Index first = found.begin()->first;
  const Index count = found.rbegin()->first - first + 1;
  if (count > kMostPeriods) throw UsageError("a composite has up to 2^20 frames");

  Periods periods{{schedule.every == 3 ? "season" : "year", count, Role::time, "", time.units}};
  std::copy_if(time.attributes.begin(), time.attributes.end(),
               std::back_inserter(periods.axis.attributes), [](const Attribute& attribute) {
                 return attribute.name == "units" || attribute.name.starts_with("calendar");
               });
  for (Index period = first; period < first + count; ++period) {
    const Index month = schedule.start(period);
    periods.axis.values.push_back(
        units->value((start_of_month(month, units->calendar) +
                      start_of_month(month + schedule.length, units->calendar)) /
                     2));
    periods.axis.labels.push_back(schedule.label(period));
    periods.frames.push_back(found[period]);
  }
  for (Index i = 0; i < time.size; ++i)
    periods.weights.push_back(spans.are_intervals() ? spans.lengths()[i] / kSecondsPerDay : 1);
  for (const Index outermost : cut_short) {
    const auto own = std::ranges::find_if(periods.frames, [&](Range range) {
      return range.holds({outermost, 1});
    });
    if (own == periods.frames.end()) continue;
    *own = {};
    periods.notices.push_back(
        fmt::format("The series covers only a part of {}, so its composite is missing.",
                    periods.axis.labels[own - periods.frames.begin()]));
  }
  if (std::ranges::all_of(periods.frames, [](Range range) { return range.count == 0; })) {
    throw UsageError(
        fmt::format("{} to {} covers no whole {}; choose the months that it does cover",
                    time.label(frames.begin), time.label(frames.end() - 1), periods.axis.name));
  }
  return periods;
}

bool counts_years(const Axis& time) {
  const std::string unit = to_lower(time.units.empty() ? time.name : time.units);
  return date_units_of(time) || unit == "year" || unit == "years" || unit == "yr";
}

std::vector<double> years_of(const Axis& time, Range frames) {
  require_order(time);
  const std::optional<TimeUnits> units = date_units_of(time);
  const auto position = [&](Index i) {
    if (!units) return time.value(i);
    const double days = units->calendar == Calendar::day_360    ? 360
                        : units->calendar == Calendar::noleap   ? 365
                        : units->calendar == Calendar::all_leap ? 366
                                                                : 365.25;
    return units->instant(time.value(i)).value() / (days * kSecondsPerDay);
  };
  std::vector<double> years(frames.count);
  for (Index i = 0; i < frames.count; ++i) {
    years[i] = position(frames.begin + i) - position(frames.begin);
  }
  return years;
}

std::vector<double> decimal_years(const Axis& time, Range frames) {
  const std::optional<TimeUnits> units = date_units_of(time);
  std::vector<double> years;
  for (Index i = frames.begin; i < frames.end(); ++i) {
    years.push_back(time.value(i));
    if (!units) continue;
    const double instant = units->instant(time.value(i)).value();
    const Index year = floor_divide(month_of(instant, units->calendar), 12);
    const double start = start_of_month(12 * year, units->calendar);
    years.back() = static_cast<double>(year) +
                   (instant - start) / (start_of_month(12 * year + 12, units->calendar) - start);
  }
  return years;
}

double usual_interval(const std::vector<double>& years) {
  std::vector<double> steps(years.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = std::abs(years[i + 1] - years[i]);
  return median_of(steps);
}

}  // namespace sounder::change
