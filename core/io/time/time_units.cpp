#include "core/io/time/time_units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/io/encoding.h"

namespace sounder {
namespace {

constexpr double kFarthestInstant = 1e15;
constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz_";

struct Unit {
  std::string_view names;
  double seconds;
  int months;
};

constexpr std::array<Unit, 11> kUnits{{
    {"nanosecond nanoseconds nsec ns", 1e-9, 0},
    {"microsecond microseconds usec us", 1e-6, 0},
    {"millisecond milliseconds msec msecs ms", 1e-3, 0},
    {"second seconds sec secs s", 1, 0},
    {"minute minutes min mins", 60, 0},
    {"hour hours hr hrs h", 3600, 0},
    {"day days d", kSecondsPerDay, 0},
    {"week weeks", 7 * kSecondsPerDay, 0},
    {"common_year common_years", 365 * kSecondsPerDay, 0},
    {"month months mon mons", 0, 1},
    {"year years yr yrs", 0, 12},
}};

/// Takes pieces from the front of lower-case text.
struct Scanner {
  std::string_view rest;

  std::string_view run(std::string_view allowed) {
    const std::string_view taken = rest.substr(0, rest.find_first_not_of(allowed));
    rest.remove_prefix(taken.size());
    return taken;
  }
  bool skip(std::string_view expected) {
    if (!rest.starts_with(expected)) return false;
    rest.remove_prefix(expected.size());
    return true;
  }
  /// A number of one or two digits; if there is none, -1, which no range check lets through.
  int small() {
    const std::string_view digits = rest.substr(0, 2).substr(0, rest.find_first_not_of(kDigits));
    rest.remove_prefix(digits.size());
    return static_cast<int>(parse_integer(digits).value_or(-1));
  }
};

/// "1990-1-1", "1990/01/01", "19900101", "1990-01", "1990", or Ferret's "1-JAN-1990".
std::optional<Date> scan_date(Scanner& text) {
  const bool negative = text.skip("-");
  const std::string_view digits = text.run(kDigits);
  if (digits.empty() || digits.size() > 8) return std::nullopt;
  const auto first = static_cast<int>(parse_integer(digits).value_or(0));
  if (digits.size() == 8 && !negative) return Date{first / 10'000, first / 100 % 100, first % 100};
  Date date{negative ? -first : first};
  if (!text.skip("-") && !text.skip("/")) return date;
  if (const std::string_view name = text.run(kLetters); !name.empty()) {
    const auto at = std::string_view("jan feb mar apr may jun jul aug sep oct nov dec").find(name);
    const std::string_view year = text.skip("-") ? text.run(kDigits) : "";
    if (name.size() != 3 || at == std::string_view::npos || year.size() != 4) return std::nullopt;
    return Date{parse_integer(year).value_or(0), static_cast<int>(at / 4) + 1, first};
  }
  date.month = text.small();
  if (text.skip("-") || text.skip("/")) date.day = text.small();
  return date;
}

/// The time of day and the zone, as seconds from midnight in UTC.
std::optional<double> scan_clock(Scanner& text) {
  const auto at_digit = [&] { return text.rest.find_first_of(kDigits) == 0; };
  if (at_digit()) return std::nullopt;  // What is left of a day-first date.
  double seconds = 0;
  if ((!text.run(" _").empty() || text.skip("t")) && at_digit()) {
    const int hour = text.small();
    const int minute = text.skip(":") || at_digit() ? text.small() : 0;
    const double second =
        text.skip(":") || at_digit() ? parse_number(text.run("0123456789.")).value_or(-1) : 0;
    if (hour > 24 || minute < 0 || minute > 59 || second < 0 || second >= 61) return std::nullopt;
    seconds = hour * 3600 + minute * 60 + second;
  }
  text.run(" ");
  if (text.skip("utc") || text.skip("gmt") || text.skip("z")) text.run(" ");
  if (text.rest.empty()) return seconds;
  const int sign = text.skip("-") ? -1 : 1;
  if (sign > 0) text.skip("+");
  const int hours = text.small();
  const int minutes = text.skip(":") || at_digit() ? text.small() : 0;
  if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59) return std::nullopt;
  return seconds - sign * (hours * 3600 + minutes * 60);
}

/// The origin, a whole number of months later; the 31st becomes the last day of a short month.
double months_on(const TimeUnits& units, std::int64_t months) {
  const std::int64_t count = units.origin.year * 12 + units.origin.month - 1 + months;
  Date date{floor_divide(count, 12)};
  date.month = static_cast<int>(count - date.year * 12) + 1;
  date.day = std::min(units.origin.day, days_in_month(date.year, date.month, units.calendar));
  return static_cast<double>(day_number(date, units.calendar)) * kSecondsPerDay +
         units.origin_seconds;
}

}  // namespace

std::optional<double> TimeUnits::instant(double value) const {
  const double months = value * unit_months;
  if (!std::isfinite(value) || std::abs(months) > 1e9) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(std::floor(months));
  double seconds = months_on(*this, whole);
  seconds += unit_months == 0 ? value * unit_seconds
                              : (months - whole) * (months_on(*this, whole + 1) - seconds);
  if (std::abs(seconds) > kFarthestInstant) return std::nullopt;
  return seconds;
}

double TimeUnits::value(double instant) const {
  const double start = months_on(*this, 0);
  if (unit_months == 0) return (instant - start) / unit_seconds;
  const double mean_month = (months_on(*this, 4800) - start) / 4800;
  auto whole = static_cast<std::int64_t>((instant - start) / mean_month);
  while (months_on(*this, whole) > instant) --whole;
  while (months_on(*this, whole + 1) <= instant) ++whole;
  const double before = months_on(*this, whole);
  return (whole + (instant - before) / (months_on(*this, whole + 1) - before)) / unit_months;
}

std::optional<TimeUnits> parse_time_units(std::string_view text, Calendar calendar) {
  const std::string lower = to_lower(trim(text));
  Scanner scanner{lower};
  const std::string_view name = scanner.run(kLetters);
  const auto* unit = std::find_if(kUnits.begin(), kUnits.end(),
                                  [&](const Unit& u) { return io::is_one_of(name, u.names); });
  scanner.run(" \t");
  if (unit == kUnits.end() || !io::is_one_of(scanner.run(kLetters), "since after from ref")) {
    return std::nullopt;
  }
  scanner.run(" \t");
  const std::optional<Date> date = scan_date(scanner);
  if (!date || !is_valid(*date, calendar)) return std::nullopt;
  const std::optional<double> clock = scan_clock(scanner);
  if (!clock || !scanner.rest.empty()) return std::nullopt;
  return TimeUnits{calendar, unit->seconds, unit->months, *date, *clock};
}

std::vector<std::string> format_instants(const std::vector<double>& instants, Calendar calendar) {
  const auto close = [](double a, double b) { return a != b && std::abs(a - b) < 0.999; };
  const bool fine = std::adjacent_find(instants.begin(), instants.end(), close) != instants.end();
  const std::int64_t per_second = fine ? 1000 : 1;
  const std::int64_t per_day = per_second * 86'400;
  const auto ticks = [&](double instant) { return std::llround(instant * per_second); };
  const bool clock = std::any_of(instants.begin(), instants.end(),
                                 [&](double instant) { return ticks(instant) % per_day != 0; });
  std::vector<std::string> labels;
  labels.reserve(instants.size());
  for (const double instant : instants) {
    const std::int64_t day = floor_divide(ticks(instant), per_day);
    const std::int64_t tick = ticks(instant) - day * per_day;
    const std::int64_t second = tick / per_second;
    const Date date = date_of(day, calendar);
    std::string label = fmt::format("{}{:04}-{:02}-{:02}", date.year < 0 ? "-" : "",
                                    std::abs(date.year), date.month, date.day);
    if (clock)
      label += fmt::format("T{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
    if (clock && fine) label += fmt::format(".{:03}", tick % per_second);
    labels.push_back(std::move(label));
  }
  return labels;
}

}  // namespace sounder
