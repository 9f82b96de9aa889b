#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sounder {

/// The calendars of CF. `standard` is Julian up to 4 October 1582 and Gregorian from the 15th.
enum class Calendar : std::uint8_t { standard, gregorian, julian, noleap, all_leap, day_360 };

/// By the value of a `calendar` attribute. No value means the standard calendar.
std::optional<Calendar> parse_calendar(std::string_view name);

/// Years are numbered as in ISO 8601, in every calendar: the one before 1 is 0.
struct Date {
  std::int64_t year = 1970;
  int month = 1;
  int day = 1;

  bool operator==(const Date&) const = default;
};

int days_in_month(std::int64_t year, int month, Calendar calendar);
bool is_valid(const Date& date, Calendar calendar);
/// Days since the calendar's 1970-01-01.
std::int64_t day_number(const Date& date, Calendar calendar);
Date date_of(std::int64_t day, Calendar calendar);

/// Rounds towards minus infinity. `divisor` is positive.
constexpr std::int64_t floor_divide(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

}  // namespace sounder
