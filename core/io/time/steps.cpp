#include "core/io/time/steps.h"

#include <algorithm>
#include <numeric>

#include "core/io/time/time_axis.h"

namespace sounder {
namespace {

/// For stamps in any order.
std::vector<double> lengths_of_snapshots(const std::vector<double>& stamps) {
  // A pause this many times as long as the steps on both sides of it is a gap.
  constexpr double kGap = 10;
  const auto is_gap = [](double stamp) { return std::isnan(stamp); };
  if (stamps.size() < 2 || std::ranges::any_of(stamps, is_gap)) return {};
  std::vector<Index> order(stamps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index i) { return stamps[i]; });
  // The time from the nth stamp to the next; NaN beyond the ends.
  const auto pause = [&](Index n) {
    return n < 0 || n + 1 >= std::ssize(order) ? NAN : stamps[order[n + 1]] - stamps[order[n]];
  };
  const auto covered = [&](Index n) {
    const double beside = std::max(pause(n - 1), pause(n + 1));
    return beside > 0 && !std::isnan(pause(n + 1)) && pause(n) > kGap * beside ? NAN : pause(n);
  };
  std::vector<double> lengths(stamps.size());
  for (Index n = 0; n < std::ssize(order); ++n) {
    const double before = covered(n - 1);
    const double after = covered(n);
    lengths[order[n]] = (std::fmin(before, after) + std::fmax(before, after)) / 2;
  }
  return std::ranges::any_of(lengths, [](double own) { return own > 0; }) ? lengths
                                                                          : std::vector<double>();
}

}  // namespace

std::optional<TimeUnits> date_units_of(const Axis& time) {
  return time.labels.empty() ? std::nullopt : time_units(time.units, time.attributes);
}

Date date_at(double instant, Calendar calendar) {
  return date_of(static_cast<Index>(std::floor((instant + 0.5) / kSecondsPerDay)), calendar);
}

Index month_of(double instant, Calendar calendar) {
  const Date date = date_at(instant, calendar);
  return date.year * 12 + date.month - 1;
}

double start_of_month(Index month, Calendar calendar) {
  const Index year = floor_divide(month, 12);
  const Date date{year, static_cast<int>(month - 12 * year) + 1, 1};
  return static_cast<double>(day_number(date, calendar)) * kSecondsPerDay;
}

std::vector<Index> monthly_steps(const Axis& time, Range frames) {
  const std::optional<TimeUnits> units = date_units_of(time);
  if (!units || frames.count < 2) return {};
  std::vector<Index> months;
  Index regular = 0;
  double before = NAN;
  for (Index i = frames.begin; i < frames.end(); ++i) {
    const double instant = units->instant(time.value(i)).value_or(NAN);
    if (std::isnan(instant)) return {};
    months.push_back(month_of(instant, units->calendar));
    const double days = std::abs(instant - before) / kSecondsPerDay;
    before = instant;
    if (i == frames.begin) continue;
    const Index apart = std::abs(months.back() - months.end()[-2]);
    if (apart == 0) return {};
    if (apart == 1 && days > 27.5 && days < 31.5) ++regular;
  }
  return 2 * regular >= frames.count - 1 ? months : std::vector<Index>();
}

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

TimeSteps::TimeSteps(const Axis& time) {
  const std::optional<TimeUnits> units = date_units_of(time);
  const auto at = [&](double value) { return units ? units->instant(value).value_or(NAN) : value; };
  const std::vector<Index> months =
      time.bounds.empty() ? monthly_steps(time, {0, time.size}) : std::vector<Index>();
  std::vector<double> stamps;
  std::vector<double> steps;
  for (Index i = 0; i < time.size; ++i) {
    stamps.push_back(at(time.value(i)));
    if (i > 0) steps.push_back(std::abs(stamps[i] - stamps[i - 1]));
    if (time.bounds.empty() && months.empty()) continue;
    const double start =
        months.empty() ? at(time.bounds[i]) : start_of_month(months[i], units->calendar);
    const double end =
        months.empty() ? at(time.bounds[i + 1]) : start_of_month(months[i] + 1, units->calendar);
    lengths_.push_back(std::abs(end - start));
    centres_.push_back((start + end) / 2);
  }
  if (!steps.empty()) usual_step_ = median_of(std::move(steps));
  are_intervals_ =
      !lengths_.empty() && std::ranges::all_of(lengths_, [](double v) { return v > 0; });
  if (are_intervals_) return;
  lengths_ = lengths_of_snapshots(stamps);
  centres_ = std::move(stamps);
}

}  // namespace sounder
