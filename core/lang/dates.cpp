#include "core/lang/dates.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/io/time/time_axis.h"
#include "core/lang/evaluator.h"

namespace sounder::lang {
namespace {

/// The axis whose coordinate `field` is, or null.
AxisPtr axis_behind(const Field& field) {
  if (const Pin* pin = field.pin()) return axis_behind(*pin->parent);
  const Grid& grid = field.grid();
  return grid.rank() == 1 && grid.axes[0]->name == field.name() ? grid.axes[0] : nullptr;
}

/// `text` with a 0 for each digit.
std::string digit_pattern(std::string_view text) {
  std::string pattern(text);
  std::ranges::replace_if(
      pattern, [](char c) { return c >= '0' && c <= '9'; }, '0');
  return pattern;
}

/// Whether a number was probably meant as a date: it lies outside the axis's coordinates, but is
/// one of its years, or a date's digits run together, such as 20000131.
bool is_mistaken_date(double number, const Axis& axis, const TimeUnits& units) {
  if (axis.values.empty()) return false;
  const auto [low, high] = std::ranges::minmax(axis.values);
  const auto year_at = [&](double value) {
    const double days = std::floor(units.instant(value).value_or(0) / kSecondsPerDay);
    return static_cast<double>(date_of(static_cast<Index>(days), units.calendar).year);
  };
  const double year = number < 1e4 ? number : std::floor(number / 1e4);
  return (number < low || number > high) && year >= year_at(low) && year <= year_at(high) + 1;
}

}  // namespace

std::optional<TimeUnits> units_of_time(const Field& field) {
  const AxisPtr axis = axis_behind(field);
  return time_units(field.info().units, axis ? axis->attributes : field.info().attributes);
}

FieldPtr time_of(const Value& value) {
  const auto* number = std::get_if<Expr>(&value);
  const FieldPtr field = number != nullptr ? (*number)->quantity : nullptr;
  return field && units_of_time(*field) ? field : nullptr;
}

bool stands_for_date(const Term& term, const Field& time) {
  if (term.kind == Term::Kind::date || term.kind == Term::Kind::text) return true;
  std::string pattern = digit_pattern(term.text);
  if (pattern == "0000-00") return true;
  const AxisPtr axis = axis_behind(time);
  bool mistaken = (pattern == "0000" || pattern == "00000000") && axis &&
                  is_mistaken_date(term.token.number, *axis, *units_of_time(time));
  std::erase(pattern, '0');
  mistaken = mistaken || pattern == "//" || pattern == "--";
  if (!mistaken) return false;
  throw UsageError(
      fmt::format("{} is in {}, and {} would be taken as a number; write a date as 2000-01-31",
                  time.name(), time.info().units, term.text));
}

Expr Evaluator::date(const Term& term, const FieldPtr& time) {
  const std::string_view text = term.kind == Term::Kind::chain ? term.text : term.token.text;
  const AxisPtr axis = time ? axis_behind(*time) : time_axis();
  std::optional<TimeUnits> units = time ? units_of_time(*time) : std::nullopt;
  if (!time && axis) units = time_units(axis->units, axis->attributes);
  if (!units) {
    fail(term.token, fmt::format("{} is a date, and no time axis has dates; to subtract, put "
                                 "spaces round the minus signs",
                                 text));
  }
  const std::optional<TimeUnits> since =
      parse_time_units(fmt::format("seconds since {}", text), units->calendar);
  if (!since)
    fail(term.token,
         fmt::format("the calendar of {} has no date {}", time ? time->name() : axis->name, text));
  const double instant = since->instant(0).value_or(NAN);
  if (std::isnan(instant)) fail(term.token, "this date is out of range");
  const double value = units->value(instant);
  if (!axis || axis->values.empty()) return constant(value);
  // A step that is stamped with this date equals it, however the file has rounded its coordinate.
  spend(term.token, axis->size / 256);
  const double nearest = axis->value(axis->nearest(value));
  constexpr double kSameSeconds = 1e-3;
  return constant(std::abs(units->instant(nearest).value_or(NAN) - instant) < kSameSeconds ? nearest
                                                                                           : value);
}

}  // namespace sounder::lang
