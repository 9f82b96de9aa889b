#include "core/change/dates.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/time/time_axis.h"

namespace sounder::change {
namespace {

constexpr Index kMostPeriods = Index{1} << 20;

std::optional<TimeUnits> dating(const Axis& time) {
  return time.labels.empty() ? std::nullopt : time_units(time.units, time.attributes);
}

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

Index month_of(double instant, Calendar calendar) {
  // A stamp at midnight may be stored a hair before it.
  const Date date =
      date_of(static_cast<Index>(std::floor((instant + 0.5) / kSecondsPerDay)), calendar);
  return date.year * 12 + date.month - 1;
}

double start_of_month(Index month, Calendar calendar) {
  const Index year = floor_divide(month, 12);
  const Date date{year, static_cast<int>(month - 12 * year) + 1, 1};
  return static_cast<double>(day_number(date, calendar)) * kSecondsPerDay;
}

double instant_at(const TimeUnits& units, double value) {
  return units.instant(value).value_or(NAN);
}

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// The time that each frame of an axis stands for, in seconds.
class Spans {
 public:
  Spans(const Axis& time, const TimeUnits& units) {
    const std::vector<Index> months =
        time.bounds.empty() ? monthly_steps(time, {0, time.size}) : std::vector<Index>();
    std::vector<double> stamps;
    std::vector<double> steps;
    for (Index i = 0; i < time.size; ++i) {
      stamps.push_back(instant_at(units, time.value(i)));
      if (i > 0) steps.push_back(std::abs(stamps[i] - stamps[i - 1]));
      if (!time.bounds.empty()) {
        lengths_.push_back(
            std::abs(instant_at(units, time.bounds[i + 1]) - instant_at(units, time.bounds[i])));
        centres_.push_back(
            (instant_at(units, time.bounds[i + 1]) + instant_at(units, time.bounds[i])) / 2);
      } else if (!months.empty()) {
        const double start = start_of_month(months[i], units.calendar);
        lengths_.push_back(start_of_month(months[i] + 1, units.calendar) - start);
        centres_.push_back(start + lengths_.back() / 2);
      }
    }
    if (!steps.empty()) usual_step_ = median_of(std::move(steps));
    if (!std::ranges::all_of(lengths_, [](double length) { return length > 0; })) lengths_.clear();
    if (lengths_.empty()) centres_ = stamps;
  }

  /// The middle of a frame's bounds or its month; else its stamp.
  double centre(Index i) const { return centres_[i]; }
  /// To the centre of a frame that would follow it; infinite if nothing tells.
  double step(Index i) const { return lengths_.empty() ? usual_step_ : lengths_[i]; }
  double weight(Index i) const { return lengths_.empty() ? 1 : lengths_[i] / kSecondsPerDay; }

 private:
  std::vector<double> centres_;
  /// Empty for snapshots.
  std::vector<double> lengths_;
  double usual_step_ = INFINITY;
};

/// Whether the series starts, or ends, within the period that holds its outermost frame: another
/// frame would have fitted, and the other periods have theirs.
bool is_cut_short(const std::map<Index, Range>& found, Index outermost, bool at_start,
                  const Spans& spans, const Schedule& schedule, Calendar calendar) {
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
  const std::optional<TimeUnits> units = dating(time);
  if (!units) throw UsageError(fmt::format("a composite needs dates, and {} has none", time.name));
  require_order(time);
  const Schedule schedule = schedule_of(preparation);
  const Spans spans(time, *units);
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
  for (Index i = 0; i < time.size; ++i) periods.weights.push_back(spans.weight(i));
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

std::vector<Index> monthly_steps(const Axis& time, Range frames) {
  const std::optional<TimeUnits> units = dating(time);
  if (!units || frames.count < 2) return {};
  std::vector<Index> months;
  Index regular = 0;
  for (Index i = frames.begin; i < frames.end(); ++i) {
    const double instant = instant_at(*units, time.value(i));
    if (std::isnan(instant)) return {};
    months.push_back(month_of(instant, units->calendar));
    if (i == frames.begin) continue;
    const Index apart = std::abs(months.back() - months.end()[-2]);
    const double days = std::abs(instant - instant_at(*units, time.value(i - 1))) / kSecondsPerDay;
    if (apart == 0) return {};
    if (apart == 1 && days > 27.5 && days < 31.5) ++regular;
  }
  return 2 * regular >= frames.count - 1 ? months : std::vector<Index>();
}

bool counts_years(const Axis& time) {
  const std::string unit = to_lower(time.units.empty() ? time.name : time.units);
  return dating(time) || unit == "year" || unit == "years" || unit == "yr";
}

std::vector<double> years_of(const Axis& time, Range frames) {
  require_order(time);
  const std::optional<TimeUnits> units = dating(time);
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

}  // namespace sounder::change
