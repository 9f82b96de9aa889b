#include "core/state/typed_index.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/dataset.h"
#include "core/data/units.h"
#include "core/geo/degrees.h"
#include "core/io/time/time_match.h"
#include "core/io/time/typed_date.h"
#include "core/state/following.h"
#include "core/state/range_text.h"

namespace sounder {
namespace {

/// Whether a coordinate lies no further beyond the axis's ends than the step there is long.
bool is_near(const Axis& axis, double coordinate) {
  const Index last = axis.size - 1;
  const auto beyond = [&](Index end, Index next) { return 2 * axis.value(end) - axis.value(next); };
  double least = INFINITY;
  double most = -INFINITY;
  for (const double own :
       {beyond(0, std::min<Index>(1, last)), beyond(last, std::max<Index>(0, last - 1)),
        axis.edge(0), axis.edge(axis.size)}) {
    least = std::min(least, own);
    most = std::max(most, own);
  }
  if (coordinate >= least && coordinate <= most) return true;
  // Bands needn't be in order, and the surface lies above the first level.
  return (axis.role == Role::z && coordinate == 0) ||
         (!axis.values.empty() && coordinate >= std::ranges::min(axis.values) &&
          coordinate <= std::ranges::max(axis.values));
}

UsageError beyond_the_ends(std::string_view text, const Axis& axis, const char* hint = "") {
  return UsageError(fmt::format("{} is beyond {}, which runs from {} to {}{}", text, axis.name,
                                axis.label(0), axis.label(axis.size - 1), hint));
}

/// The year of a date that names none.
int only_year(std::string_view text, const Axis& axis, const TimeUnits& units) {
  const auto year_at = [&](Index i) {
    return date_at(units.instant(axis.value(i)).value_or(0), units.calendar).year;
  };
  if (!is_climatology(axis) && year_at(0) != year_at(axis.size - 1)) {
    throw UsageError(fmt::format("'{}' names no year, and {} runs from {} to {}", text, axis.name,
                                 axis.label(0), axis.label(axis.size - 1)));
  }
  return static_cast<int>(year_at(0));
}

Index index_of_date(std::string_view text, const Axis& axis, const TimeUnits& units) {
  const TypedDate typed = parse_typed_date(text);
  const Calendar calendar = units.calendar;
  const Date first{typed.year ? *typed.year : only_year(text, axis, units), typed.month.value_or(1),
                   typed.day.value_or(1)};
  if (!is_valid(first, calendar))
    throw UsageError(fmt::format("the calendar of {} has no date {}", axis.name, text));
  Date last{first.year, typed.month.value_or(12)};
  last.day = typed.day.value_or(days_in_month(last.year, last.month, calendar));
  const auto midnight = [&](const Date& date) {
    return static_cast<double>(day_number(date, calendar)) * kSecondsPerDay;
  };
  const double start = midnight(first) + typed.seconds.value_or(0);
  const double length = typed.seconds ? 0 : midnight(last) + kSecondsPerDay - start;
  // On a climatology, that time of any year.
  const double low = coordinate_of_date(axis, units.value(start), units).value_or(NAN);
  const double span = units.value(start + length) - units.value(start);
  // Stamps are rounded, so the period starts and ends a moment early.
  const double moment = units.value(start + 1e-3) - units.value(start);
  std::optional<Index> earliest;
  for (Index i = 0; i < axis.size; ++i) {
    const double since = axis.value(i) - low + moment;
    if (since >= 0 && since < span && (!earliest || axis.value(i) < axis.value(*earliest)))
      earliest = i;
  }
  if (earliest) return *earliest;
  const double middle = low + span / 2;
  if (!is_near(axis, middle)) throw beyond_the_ends(text, axis);
  for (Index i = 0; !axis.bounds.empty() && i < axis.size; ++i) {
    if ((middle >= axis.edge(i)) != (middle >= axis.edge(i + 1))) return i;
  }
  return axis.nearest(middle);
}

/// A number in `units` as a coordinate of the axis.
double in_units_of_axis(double number, std::string units, const Axis& axis) {
  for (const std::string_view micro : {"µ", "μ"}) {
    if (units.starts_with(micro)) units.replace(0, micro.size(), "u");
  }
  if (axis.units.empty()) {
    throw UsageError(
        fmt::format("{} has no units, so type a plain number, or an index as [3]", axis.name));
  }
  for (const std::string& spelled : {units, to_lower(units)}) {
    if (const auto convert = conversion(spelled, axis.units)) return (*convert)(number);
  }
  throw UsageError(fmt::format("{} is in {}, and '{}' can't be converted to that", axis.name,
                               axis.units, units));
}

Index index_of_quantity(std::string_view text, const Axis& axis) {
  constexpr std::size_t kLongestNumber = 32;
  std::size_t digits = std::min(text.size(), kLongestNumber);
  while (digits > 0 && !parse_number(text.substr(0, digits))) --digits;
  const double number = parse_number(text.substr(0, digits)).value_or(NAN);
  const std::string units(trim(text.substr(digits)));
  if (!std::isfinite(number)) {
    throw UsageError(
        fmt::format("'{}' is no step of {}, whose first is {}", text, axis.name, axis.label(0)));
  }
  if (units.starts_with(',')) {
    throw UsageError(
        fmt::format("the comma in '{}' may mark decimals or thousands; write 0.5 or 1000", text));
  }
  double value = units.empty() ? number : in_units_of_axis(number, units, axis);
  // Depths may be stored as heights, which are negative.
  const double inner = axis.value(axis.size / 2);
  const bool is_one_sided = axis.value(0) * inner >= 0 && axis.value(axis.size - 1) * inner >= 0;
  if (axis.role == Role::z && is_one_sided && value * inner < 0) value = -value;
  if (is_near(axis, value)) return axis.nearest(value);
  const bool may_lack_units = units.empty() && !axis.units.empty();
  throw beyond_the_ends(text, axis, may_lack_units ? "; if it is in other units, name them" : "");
}

}  // namespace

Index typed_index(std::string_view text, const Axis& axis) {
  text = trim(text);
  if (text.empty() || axis.size == 0) throw UsageError("type a step of " + axis.name);
  if (text.starts_with('[') && text.ends_with(']')) {
    const Index index = parse_integer(text.substr(1, text.size() - 2)).value_or(-1);
    if (index >= 0 && index < axis.size) return index;
    throw UsageError(fmt::format("{} has the indices 0 to {}", axis.name, axis.size - 1));
  }
  const std::string word = to_lower(text);
  // A label that is a number, such as a year, goes by its value below.
  for (Index i = 0; i < std::ssize(axis.labels) && !parse_number(text); ++i) {
    if (to_lower(axis.labels[i]) == word) return i;
  }
  if (const auto units = time_units(axis.units, axis.attributes))
    return index_of_date(text, axis, *units);
  if (counts_months(axis) && !parse_number(text)) {
    if (const std::optional<int> month = parse_typed_date(text).month) return *month - 1;
  }
  if (const Index band = parse_integer(word.substr(1)).value_or(0) - 1;
      axis.role == Role::band && band >= 0 && band < axis.size && word == band_name(band))
    return band;
  if (is_longitude(axis) || is_latitude(axis))
    return nearest_index(axis, parse_bounds(text, axis).low);
  return index_of_quantity(text, axis);
}

}  // namespace sounder
