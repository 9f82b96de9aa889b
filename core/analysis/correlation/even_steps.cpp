#include "core/analysis/correlation/even_steps.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/time/steps.h"
#include "core/io/time/time_axis.h"

namespace sounder {
namespace {

/// Whether the gaps are whole numbers of `step`. A few may be off, as the last 8-day period of a
/// year is.
bool are_multiples(const std::vector<double>& gaps, double step) {
  const auto is_off = [&](double gap) {
    return std::abs(gap / step - std::round(gap / step)) > 0.25;
  };
  return step > 0 && std::ranges::min(gaps) > step / 2 &&
         10 * std::ranges::count_if(gaps, is_off) <= std::ssize(gaps);
}

/// The usual gap between rising times, or else the shortest; 0 if neither is their step.
double common_step(std::vector<double> gaps) {
  std::ranges::sort(gaps);
  for (const double guess : {gaps[(gaps.size() - 1) / 2], gaps[0]}) {
    // Where steps vary a little, the mean of the gaps near the guess measures long gaps better.
    const auto first = std::ranges::lower_bound(gaps, 0.75 * guess);
    const auto last = std::ranges::upper_bound(gaps, 1.25 * guess);
    const double step = std::reduce(first, last) / static_cast<double>(last - first);
    if (are_multiples(gaps, step)) return step;
  }
  return 0;
}

AxisPtr filled_axis(const Axis& time, const std::vector<Index>& sources) {
  Axis axis{time.name, std::ssize(sources), time.role, time.long_name, time.units};
  std::ranges::copy_if(time.attributes, std::back_inserter(axis.attributes),
                       [](const Attribute& own) { return own.name != "bounds"; });
  for (Index n = 0, before = 0; n < axis.size; ++n) {
    if (sources[n] < 0) continue;
    for (Index gap = before + 1; gap < n; ++gap) {
      const double share = static_cast<double>(gap - before) / static_cast<double>(n - before);
      axis.values.push_back(std::lerp(time.value(sources[before]), time.value(sources[n]), share));
    }
    axis.values.push_back(time.value(sources[n]));
    before = n;
  }
  if (const std::optional<TimeUnits> units = time_units(time.units, time.attributes);
      units && !time.labels.empty()) {
    std::vector<double> instants;
    for (const double value : axis.values) instants.push_back(units->instant(value).value_or(0));
    axis.labels = format_instants(instants, units->calendar);
  }
  return std::make_shared<Axis>(std::move(axis));
}

}  // namespace

Index EvenSteps::longest_run() const {
  Index longest = 0;
  Index run = 0;
  for (const Index source : sources) {
    run = source < 0 ? 0 : run + 1;
    longest = std::max(longest, run);
  }
  return longest;
}

std::optional<EvenSteps> even_steps(const Axis& time, Range kept, Index most) {
  if (time.values.empty() || kept.count < 2) return std::nullopt;
  const std::vector<Index> months = monthly_steps(time, kept);
  const auto at = [&](Index i) {
    return months.empty() ? time.value(i) : static_cast<double>(months[i - kept.begin]);
  };
  std::vector<Index> order(kept.count);
  std::iota(order.begin(), order.end(), kept.begin);
  std::vector<double> gaps;
  if (std::ranges::none_of(order, [&](Index i) { return std::isnan(at(i)); })) {
    std::ranges::stable_sort(order, {}, at);
    for (std::size_t n = 1; n < order.size(); ++n) gaps.push_back(at(order[n]) - at(order[n - 1]));
  }
  const double step = gaps.empty() ? 0 : common_step(gaps);
  if (step == 0) {
    throw UsageError(
        fmt::format("the times of {} are no whole numbers of one step apart, so a lag has no "
                    "length; keep an even stretch of them with --at, or resample the series",
                    time.name));
  }
  std::vector<Index> sources{order[0]};
  for (std::size_t n = 0; n < gaps.size(); ++n) {
    const double absent = std::round(gaps[n] / step) - 1;
    if (absent >= static_cast<double>(most - std::ssize(sources))) {
      throw UsageError(
          fmt::format("lags take up to {} steps, and {} has more with those that are absent",
                      format_count(most), time.name));
    }
    sources.insert(sources.end(), static_cast<std::size_t>(absent), -1);
    sources.push_back(order[n + 1]);
  }
  if (std::ssize(sources) == kept.count && std::ranges::is_sorted(sources)) return std::nullopt;
  const AxisPtr axis = filled_axis(time, sources);
  return EvenSteps{axis, std::move(sources)};
}

}  // namespace sounder
