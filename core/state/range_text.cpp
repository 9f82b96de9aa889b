#include "core/state/range_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/geo/degrees.h"
#include "core/io/time/time_axis.h"

namespace sounder {
namespace {

/// A year or a month is all of it. A date is its midnight, but as an upper end the whole day.
std::optional<Bounds> date_bounds(const std::string& text, const Axis& axis) {
  const std::optional<TimeUnits> units = time_units(axis.units, axis.attributes);
  static const std::regex date(R"((\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)([T ].+)?)?)?)");
  std::smatch parts;
  if (!units || !std::regex_match(text, parts, date)) return std::nullopt;
  const auto number = [&](int n) {
    return static_cast<int>(parse_integer(parts.str(n)).value_or(1));
  };
  Date day{number(1), number(2), number(3)};
  const auto since = parse_time_units(
      fmt::format("seconds since {}-{}-{}{}", day.year, day.month, day.day, parts.str(4)),
      units->calendar);
  if (!since) throw UsageError(fmt::format("the calendar of {} has no date {}", axis.name, text));
  const double start = since->instant(0).value_or(NAN);
  if (!parts[2].matched) day.month = 12;
  if (!parts[3].matched) day.day = days_in_month(day.year, day.month, units->calendar);
  const double end = static_cast<double>(day_number(day, units->calendar) + 1) * kSecondsPerDay;
  // Stamps are rounded, so the period starts and ends a moment early.
  constexpr double kMoment = 1e-3;
  return Bounds{units->value(start - kMoment),
                units->value(parts[4].matched ? start + kMoment : end - kMoment), parts[3].matched};
}

Bounds end_bounds(std::string_view text, const Axis& axis) {
  if (text.empty()) return {-INFINITY, INFINITY};
  constexpr std::size_t kLongest = 64;
  const std::string word = to_lower(text.substr(0, kLongest));
  if (const auto dates = date_bounds(std::string(text.substr(0, kLongest)), axis)) return *dates;
  std::optional<double> value = parse_number(text);
  const std::string_view signs = is_longitude(axis) ? "ew" : is_latitude(axis) ? "ns" : "";
  if (const std::size_t side = signs.find(word.back()); side != std::string_view::npos) {
    std::string_view degrees = std::string_view(word).substr(0, word.size() - 1);
    if (degrees.ends_with("°")) degrees.remove_suffix(std::string_view("°").size());
    if (const auto number = parse_number(degrees)) value = side == 0 ? *number : -*number;
  }
  for (Index i = 0; !value && i < std::ssize(axis.labels); ++i) {
    if (to_lower(axis.labels[i]) == word) value = axis.value(i);
  }
  if (value && std::isfinite(*value)) return {*value, *value, true};
  throw UsageError(fmt::format(
      "'{}' is no {} of {}", text,
      time_units(axis.units, axis.attributes) ? "date, such as 2000-01-31 or 2000," : "coordinate",
      axis.name));
}

/// Where the colon between the two ends is, as against those in times of day.
std::size_t middle_of(std::string_view text) {
  for (std::size_t at = text.find(':'); at != std::string_view::npos; at = text.find(':', at + 1)) {
    const std::string_view rest = trim(text.substr(at + 1));
    const bool in_time = text.substr(0, at).find_first_of("T ", 8) != std::string_view::npos &&
                         std::min(rest.find_first_not_of("0123456789"), rest.size()) == 2;
    if (!in_time) return at;
  }
  return std::string_view::npos;
}

}  // namespace

Bounds parse_bounds(std::string_view text, const Axis& axis) {
  if (trim(text).empty()) throw UsageError("expected a coordinate, or LO:HI");
  const std::size_t middle = middle_of(text);
  Bounds first = end_bounds(trim(text.substr(0, middle)), axis);
  if (middle == std::string_view::npos) return first;
  Bounds last = end_bounds(trim(text.substr(middle + 1)), axis);
  if (first.low <= last.high) return {first.low, last.high};
  if (is_longitude(axis))
    return {first.low, last.high + 360 * std::ceil((first.low - last.high) / 360)};
  return {last.low, first.high};
}

}  // namespace sounder
