#include "core/io/time/calendar.h"

#include <array>
#include <tuple>

#include "core/io/encoding.h"

namespace sounder {
namespace {

/// The day number of 1582-10-15, the first Gregorian day.
constexpr std::int64_t kReformDay = -141'427;
/// The Julian 1970-01-01 came this many days after the Gregorian one.
constexpr std::int64_t kJulianLag = 13;

/// Days from the start of year 0 to that of `year`, in a calendar that has one rule throughout.
std::int64_t days_before(std::int64_t year, Calendar calendar) {
  const auto multiples = [&](std::int64_t n) { return floor_divide(year + n - 1, n); };
  switch (calendar) {
    case Calendar::day_360: return 360 * year;
    case Calendar::noleap: return 365 * year;
    case Calendar::all_leap: return 366 * year;
    case Calendar::julian: return 365 * year + multiples(4);
    default: return 365 * year + multiples(4) - multiples(100) + multiples(400);
  }
}

}  // namespace

std::optional<Calendar> parse_calendar(std::string_view name) {
  const std::string word = io::lower_alnum(name);
  if (word.empty() || io::is_one_of(word, "standard gregorian utc tai")) return Calendar::standard;
  if (word == "prolepticgregorian") return Calendar::gregorian;
  if (word == "julian") return Calendar::julian;
  if (io::is_one_of(word, "noleap 365day 365days 365")) return Calendar::noleap;
  if (io::is_one_of(word, "allleap 366day 366days 366")) return Calendar::all_leap;
  if (io::is_one_of(word, "360day 360days 360 thirtydaymonths")) return Calendar::day_360;
  return std::nullopt;
}

int days_in_month(std::int64_t year, int month, Calendar calendar) {
  constexpr std::array kDays{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (calendar == Calendar::day_360) return 30;
  if (month != 2) return kDays.at(month - 1);
  if (calendar == Calendar::standard && year < 1582) calendar = Calendar::julian;
  return days_before(year + 1, calendar) - days_before(year, calendar) == 366 ? 29 : 28;
}

bool is_valid(const Date& date, Calendar calendar) {
  const bool skipped = calendar == Calendar::standard && date.year == 1582 && date.month == 10 &&
                       date.day > 4 && date.day < 15;
  return date.month >= 1 && date.month <= 12 && date.day >= 1 && !skipped &&
         date.day <= days_in_month(date.year, date.month, calendar);
}

std::int64_t day_number(const Date& date, Calendar calendar) {
  if (calendar == Calendar::standard &&
      std::tie(date.year, date.month, date.day) < std::tuple(1582, 10, 15)) {
    return day_number(date, Calendar::julian) + kJulianLag;
  }
  std::int64_t day = days_before(date.year, calendar) - days_before(1970, calendar) + date.day - 1;
  for (int month = 1; month < date.month; ++month) day += days_in_month(date.year, month, calendar);
  return day;
}

Date date_of(std::int64_t day, Calendar calendar) {
  if (calendar == Calendar::standard) {
    return day < kReformDay ? date_of(day - kJulianLag, Calendar::julian)
                            : date_of(day, Calendar::gregorian);
  }
  day += days_before(1970, calendar);
  Date date{floor_divide(day * 400, days_before(400, calendar)) + 1};
  while (days_before(date.year, calendar) > day) --date.year;
  day -= days_before(date.year, calendar);
  while (day >= days_in_month(date.year, date.month, calendar)) {
    day -= days_in_month(date.year, date.month++, calendar);
  }
  date.day = static_cast<int>(day) + 1;
  return date;
}

}  // namespace sounder
