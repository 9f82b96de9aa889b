#include "core/lang/groups.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/io/fields.h"
#include "core/io/time/steps.h"
#include "core/io/time/time_axis.h"
#include "core/lang/arithmetic.h"
#include "core/lang/dates.h"
#include "core/lang/true_weight.h"
#include "core/lang/units_of.h"

namespace sounder {
namespace {

constexpr Index kMostYears = 1 << 20;

/// In metres: those of the first World Ocean Atlases.
constexpr std::array<double, 33> kStandardDepths{
    0,    10,   20,   30,   50,   75,   100,  125,  150,  200,  250,
    300,  400,  500,  600,  700,  800,  900,  1000, 1100, 1200, 1300,
    1400, 1500, 1750, 2000, 2500, 3000, 3500, 4000, 4500, 5000, 5500};

Period period_named(std::string_view by) {
  if (const std::optional<Period> period = parse_period(by)) return *period;
  throw UsageError(fmt::format(
      "by: takes month, season, year or dayofyear, and for points depth; not '{}'", by));
}

/// `axis`, named for the data set that has `source`; or the equal one that `data` has already.
AxisPtr named_beside(Axis axis, const Axis& source, const Dataset& data) {
  // Months and seasons are the same in all data sets, so their means meet.
  const std::optional<Period> period = period_of(axis);
  if (period != Period::month && period != Period::season)
    axis.name.insert(0, source.name.substr(0, source.name.rfind('.') + 1));
  while (const AxisPtr other = data.find_axis(axis.name)) {
    if (other->size == axis.size && other->values == axis.values && other->units == axis.units &&
        other->bounds == axis.bounds && (!axis.values.empty() || other->labels == axis.labels))
      return other;
    axis.name += '_';
  }
  return std::make_shared<const Axis>(std::move(axis));
}

double number_at(double value, const TimeUnits& units, Period period) {
  const std::optional<double> instant = units.instant(value);
  if (!instant) return NAN;
  return static_cast<double>(
      period_number(date_at(*instant, units.calendar), units.calendar, period));
}

std::vector<double> numbers_along(const Axis& time, Period period) {
  const std::optional<TimeUnits> units = date_units_of(time);
  std::vector<double> numbers;
  if (!units && period == Period::season && period_of(time) == Period::month) {
    for (const double month : time.values) {
      numbers.push_back(static_cast<double>(
          period_number({1, static_cast<int>(month), 1}, Calendar::standard, period)));
    }
    return numbers;
  }
  if (!units) throw UsageError(fmt::format("the axis {} has no dates", time.name));
  for (const double value : time.values) numbers.push_back(number_at(value, *units, period));
  return numbers;
}

/// The least and the greatest value; 0 if it has none.
std::pair<double, double> limits_of(const Field& field) {
  double low = NAN;
  double high = NAN;
  for (const Box& box : split_box(field.grid().whole(), 1 << 18)) {
    for (const double value : read_values(field, box)) {
      low = std::fmin(low, value);
      high = std::fmax(high, value);
    }
  }
  return std::isnan(low) ? std::pair(0.0, 0.0) : std::pair(low, high);
}

Range numbers_between(Period period, Calendar calendar, double first, double last) {
  if (!(last - first < kMostYears)) throw UsageError("the dates span more than 2^20 years");
  return period_numbers(period, calendar, static_cast<Index>(first), static_cast<Index>(last));
}

GroundPtr ground_of(const Expr& values) {
  FieldInfo info = values->main_field ? values->main_field->info() : FieldInfo();
  info.grid = values->grid;
  return Ground::of(info);
}

/// The layers round the standard depths, down to the one that holds `deepest`.
Axis standard_layers(double deepest) {
  Axis axis{.name = "depth", .role = Role::z, .units = "m", .bounds = {0}, .points_down = true};
  for (std::size_t k = 0; axis.values.empty() || axis.bounds.back() <= deepest; ++k) {
    const auto level = [](std::size_t n) {
      return n < kStandardDepths.size() ? kStandardDepths.at(n)
                                        : 500.0 * (static_cast<double>(n) - 21);
    };
    axis.values.push_back(level(k));
    axis.bounds.push_back((level(k) + level(k + 1)) / 2);
  }
  axis.size = std::ssize(axis.values);
  axis.attributes = {{"standard_name", "depth"}};
  return axis;
}

}  // namespace

Range Groups::reached_by(Range steps) const {
  const auto [low, high] =
      std::minmax_element(of_step.begin() + steps.begin, of_step.begin() + steps.end());
  return steps.count == 0 ? Range{0, axis->size} : Range{*low, *high - *low + 1};
}

std::vector<Range> Groups::stretches(Range steps, Range wanted) const {
  std::vector<Range> found;
  for (Index i = steps.begin; i < steps.end(); ++i) {
    if (!wanted.holds({of_step[i], 1})) continue;
    if (found.empty() || found.back().end() < i) found.push_back({i, 0});
    ++found.back().count;
  }
  return found;
}

std::shared_ptr<const Groups> groups_of(const AxisPtr& time, std::string_view by,
                                        const Dataset& data) {
  const Period period = period_named(by);
  const std::vector<double> numbers = numbers_along(*time, period);
  const auto [low, high] = std::ranges::minmax(numbers);
  const std::optional<TimeUnits> units = date_units_of(*time);
  const Range all =
      numbers_between(period, units ? units->calendar : Calendar::standard, low, high);
  Groups groups{time, named_beside(period_axis(period, all), *time, data)};
  groups.key.add(time->name, groups.axis->name, all.begin, all.count);
  for (const double number : numbers)
    groups.key.add(groups.of_step.emplace_back(static_cast<Index>(number) - all.begin));
  return std::make_shared<const Groups>(std::move(groups));
}

Expr group_membership(const Expr& points, std::string_view by, const Dataset& data) {
  const GroundPtr ground = ground_of(points);
  const bool by_depth = by == "depth";
  const FieldPtr source = !ground->has_points() ? nullptr
                          : by_depth            ? Vertical(points->main_field->info()).depth()
                                                : ground->time();
  if (!by_depth) period_named(by);
  if (!source || !io::lies_within(source->grid(), points->grid) || points->grid.rank() == 0) {
    throw UsageError(by_depth ? "by: depth is for points that have depths; on a grid, reduce along "
                                "the other axes"
                              : fmt::format("by: {} needs dates, and there are none in {}", by,
                                            points->grid.describe()));
  }
  const auto [low, high] = limits_of(*source);
  Axis made;
  Expr index;
  if (by_depth) {
    constexpr double kDeepestSea = 11'000;
    made = standard_layers(std::min(high, kDeepestSea));
    index = load(source) * 0;
    for (Index k = 1; k < made.size; ++k)
      index = index + operation(Op::less_equal, {constant(made.bounds[k]), load(source)});
  } else {
    const Period period = period_named(by);
    const TimeUnits units = time_units(source->info().units, source->info().attributes).value();
    const Range all = numbers_between(period, units.calendar, number_at(low, units, Period::year),
                                      number_at(high, units, Period::year));
    made = period_axis(period, all);
    index = period_of_cells(load(source), period) - static_cast<double>(all.begin);
  }
  Grid grid = points->grid;
  grid.axes.insert(grid.axes.begin(), named_beside(std::move(made), *grid.axes[0], data));
  if (points->grid.position(grid.axes[0]->name))
    throw UsageError(fmt::format("these points lie along {} already", grid.axes[0]->name));
  const Expr groups = view(load(index_field(grid.axes[0])), grid, {}, points->main_field);
  return is_equal(groups, index);
}

Expr period_of_cells(const Expr& values, Period period) {
  FieldPtr time = lang::time_of(values);
  const bool is_variable = values->quantity && !states_only_units(*values->quantity);
  if (time ? !values->field || time->is_computed() : !is_variable)
    throw UsageError("this takes the dates of an axis or a variable, and no computed ones");
  const AxisPtr axis = values->grid.find(Role::time);
  if (axis && (!time || time->name() == axis->name))
    return along_axis(axis, numbers_along(*axis, period));
  if (!time) time = ground_of(values)->time();
  if (!time) throw UsageError("this has no dates");
  const TimeUnits units = lang::units_of_time(*time).value();
  return load(
      io::derived(fmt::format("period {} of {} in {}", static_cast<int>(period), time->info().units,
                              static_cast<int>(units.calendar)),
                  {.name = "period", .grid = time->grid()}, {time},
                  [=](std::span<const double> at) { return number_at(at[0], units, period); }));
}

}  // namespace sounder
