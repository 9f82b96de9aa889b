#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/error.h"
#include "core/data/units.h"
#include "core/geo/regrid/axis_weights.h"
#include "core/geo/regrid/knots.h"
#include "core/io/time/periods.h"
#include "core/io/time/steps.h"
#include "core/io/time/time_match.h"

namespace sounder {
namespace {

/// Stamps that are this many seconds apart are the same.
constexpr double kSameInstant = 0.5;

/// The steps of an axis as instants, which are missing where it has no date.
struct Instants {
  Calendar calendar = Calendar::standard;
  std::vector<double> steps;
  std::vector<double> bounds;

  /// An axis that counts months without dates gets instants in the middles of the months of an
  /// arbitrary year.
  static std::optional<Instants> of(const Axis& axis) {
    Instants all;
    if (counts_months(axis)) {
      all.calendar = Calendar::day_360;
      for (int month = 0; month < 12; ++month)
        all.steps.push_back((30 * month + 15) * kSecondsPerDay);
      return all;
    }
    const std::optional<TimeUnits> units = time_units(axis.units, axis.attributes);
    if (!units) return std::nullopt;
    all.calendar = units->calendar;
    for (const double value : axis.values) all.steps.push_back(units->instant(value).value_or(NAN));
    for (const double edge : axis.bounds) all.bounds.push_back(units->instant(edge).value_or(NAN));
    if (all.bounds.empty() && axis.role == Role::time) all.bound_by_months();
    // A mean that is stamped with the start or the end of its period belongs in the middle.
    for (std::size_t i = 0; i + 1 < all.bounds.size(); ++i) {
      const double half = std::abs(all.bounds[i + 1] - all.bounds[i]) / 2;
      const double middle = (all.bounds[i] + all.bounds[i + 1]) / 2;
      if (std::abs(all.steps[i] - middle) > half - kSameInstant) all.steps[i] = middle;
    }
    return all;
  }

  /// Steps at the start of each month in turn stand for those months.
  void bound_by_months() {
    if (steps.size() < 3 || std::isnan(steps[0])) return;
    const Index first = month_of(steps[0], calendar);
    std::vector<double> starts{start_of_month(first, calendar)};
    for (const double at : steps) {
      if (!(std::abs(at - starts.back()) < kSameInstant)) return;
      starts.push_back(start_of_month(first + std::ssize(starts), calendar));
    }
    bounds = std::move(starts);
  }

  /// Each step's month, counted from the year 0, if every step is a separate month as in monthly
  /// means; else empty.
  std::vector<Index> months() const {
    std::vector<Index> counted;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (std::isnan(steps[i])) return {};
      const double days = bounds.empty() ? 30 : (bounds[i + 1] - bounds[i]) / kSecondsPerDay;
      const Date date = date_at(steps[i], calendar);
      counted.push_back(12 * date.year + date.month - 1);
      const bool follows = i == 0 || (counted[i] == counted[i - 1] + 1 &&
                                      steps[i] - steps[i - 1] > 27 * kSecondsPerDay);
      if (!follows || days < 27 || days > 32) return {};
    }
    return counted.size() > 1 || !bounds.empty() ? counted : std::vector<Index>();
  }

  std::string describe() const {
    std::vector<double> known = steps;
    std::erase_if(known, [](double at) { return std::isnan(at); });
    if (known.empty()) return "no dates";
    const auto [first, last] = std::ranges::minmax(known);
    const std::vector<std::string> ends = format_instants({first, last}, calendar);
    return first == last ? "only " + ends[0] : ends[0] + " to " + ends[1];
  }
};

/// Each of the months in `to` takes the same one of `from`; or, if `any_year`, that of any year.
SparseWeights month_by_month(const std::vector<Index>& from, const std::vector<Index>& to,
                             bool any_year) {
  std::vector<Index> sources;
  for (const Index month : to) {
    Index since = month - from.front();
    if (any_year) since -= 12 * floor_divide(since, 12);
    sources.push_back(since >= 0 && since < std::ssize(from) ? since : -1);
  }
  return picking_weights(sources);
}

SparseWeights by_date(const Instants& from, const Instants& to, RegridMethod method) {
  std::vector<Knots::Knot> steps;
  for (const double at : from.steps) steps.push_back({at, std::ssize(steps)});
  Knots knots(std::move(steps), kSameInstant);
  // The outer means have nothing to be interpolated towards, and hold to the ends of their periods.
  if (!from.bounds.empty()) {
    const auto [first, last] = std::ranges::minmax(from.bounds);
    knots.reach(first, last);
  }
  SparseWeights weights;
  for (const double at : to.steps)
    knots.add_target(std::isnan(at) ? at : same_date(at, to.calendar, from.calendar), method,
                     weights);
  return weights;
}

/// A climatology's steps in one year of another calendar, and in the years beside it.
Knots steps_round(const Instants& climatology, std::int64_t year, Calendar calendar) {
  std::vector<Knots::Knot> steps;
  for (const std::int64_t own : {year - 1, year, year + 1}) {
    for (Index i = 0; i < std::ssize(climatology.steps); ++i) {
      const double at = climatology.steps[i];
      if (!std::isnan(at)) steps.push_back({same_date(at, climatology.calendar, calendar, own), i});
    }
  }
  return {std::move(steps), kSameInstant};
}

SparseWeights by_time_of_year(const Instants& from, const Instants& to, RegridMethod method) {
  // A climatology of a single season isn't interpolated across the rest of the year.
  const Index last = std::ssize(from.steps) - 1;
  const double span = std::abs(from.steps[last] - from.steps[0]);
  const bool wraps = 365 * kSecondsPerDay - span < 2.5 * span / static_cast<double>(last);
  const std::array<Index, 2> round_the_end{from.steps[last] > from.steps[0] ? last : 0,
                                           from.steps[last] > from.steps[0] ? 0 : last};
  std::map<std::int64_t, Knots> years;
  SparseWeights weights;
  for (const double at : to.steps) {
    const std::int64_t year = std::isnan(at) ? 0 : date_at(at, to.calendar).year;
    if (!years.contains(year)) years.emplace(year, steps_round(from, year, to.calendar));
    const Knots& knots = years.at(year);
    const Knots::Pair pair = knots.find(at, RegridMethod::linear);
    const bool in_gap = !wraps && pair.weights[1] > 0 && pair.indices == round_the_end;
    knots.add_target(in_gap ? NAN : at, method, weights);
  }
  return weights;
}

/// Each date takes its own season, year or day of the year.
SparseWeights by_group(const Axis& from, Period period, const Instants& to) {
  std::map<double, Index> groups;
  for (Index i = 0; i < from.size; ++i) groups[from.value(i)] = i;
  std::vector<Index> sources;
  for (const double at : to.steps) {
    const auto group = std::isnan(at) ? groups.end()
                                      : groups.find(static_cast<double>(period_number(
                                            date_at(at, to.calendar), to.calendar, period)));
    sources.push_back(group == groups.end() ? -1 : group->second);
  }
  return picking_weights(sources);
}

SparseWeights by_number(const Axis& from, const Axis& to, RegridMethod method) {
  const std::optional<Conversion> convert = conversion(to.units, from.units);
  if (!convert || from.values.empty() || to.values.empty()) {
    throw UsageError(fmt::format("{} and {} can't be matched, since {} has no dates", from.name,
                                 to.name, Instants::of(from) ? to.name : from.name));
  }
  std::vector<double> wanted = to.values;
  std::ranges::transform(wanted, wanted.begin(), *convert);
  SparseWeights weights = level_weights(from.values, wanted, method);
  if (!weights.sources.empty()) return weights;
  throw UsageError(fmt::format(
      "the times don't overlap: {} runs from {} to {}, and {} from {} to {}", from.name,
      from.label(0), from.label(from.size - 1), to.name, to.label(0), to.label(to.size - 1)));
}

}  // namespace

SparseWeights time_weights(const Axis& from, const Axis& to, RegridMethod method) {
  const std::optional<Instants> sources = Instants::of(from);
  const std::optional<Instants> targets = Instants::of(to);
  if (const auto period = period_of(from); period && !sources && targets && !counts_months(to))
    return by_group(from, *period, *targets);
  if (!sources || !targets) return by_number(from, to, method);
  const bool any_year = is_climatology(from);
  const bool has_steps = to.role == Role::time || counts_months(to);
  if (!any_year && has_steps && is_climatology(to)) {
    throw UsageError(fmt::format(
        "{} is a climatology, and {} has dates; regrid mean(…, by: month), or the other way round",
        to.name, from.name));
  }
  const bool are_means = any_year || !sources->bounds.empty() || !targets->bounds.empty();
  const std::vector<Index> own = has_steps && are_means ? sources->months() : std::vector<Index>();
  const std::vector<Index> wanted = own.empty() ? own : targets->months();
  SparseWeights weights = !wanted.empty() ? month_by_month(own, wanted, any_year)
                          : any_year      ? by_time_of_year(*sources, *targets, method)
                                          : by_date(*sources, *targets, method);
  if (!weights.sources.empty()) return weights;
  throw UsageError(fmt::format(
      "the dates don't overlap: {} has {}, and {} has {}. A field without time, such as a mean "
      "along: time, meets any date",
      from.name, sources->describe(), to.name, targets->describe()));
}

}  // namespace sounder
