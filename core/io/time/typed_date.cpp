#include "core/io/time/typed_date.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <regex>

#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder {
namespace {

constexpr std::array<std::string_view, 12> kWholeMonthNames{
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};

/// The number, from 1, of the month whose name starts with `word`, which needs three letters or
/// more.
std::optional<int> month_called(const std::string& word) {
  for (int month = 1; word.size() >= 3 && month <= 12; ++month) {
    if (to_lower(kWholeMonthNames.at(month - 1)).starts_with(word)) return month;
  }
  return std::nullopt;
}

int whole_of(const std::string& digits) {
  return static_cast<int>(parse_integer(digits).value_or(0));
}

/// Takes a time of day off the end of `text`.
std::optional<int> take_time(std::string& text) {
  static const std::regex time(R"([t ]\s*(\d\d?):(\d\d)(?::(\d\d)(?:\.\d*)?)?\s*(?:z|utc)?$)");
  std::smatch parts;
  if (!std::regex_search(text, parts, time)) return std::nullopt;
  const std::array clock{whole_of(parts[1]), whole_of(parts[2]), whole_of(parts[3])};
  if (clock[0] > 23 || clock[1] > 59 || clock[2] > 59)
    throw UsageError(fmt::format("there is no time of day {}", trim(parts.str(0).substr(1))));
  text.resize(parts.position(0));
  return 3600 * clock[0] + 60 * clock[1] + clock[2];
}

/// The month and the day, from the numbers that stand before a year.
void order_day_and_month(int first, int second, TypedDate& date, std::string_view text) {
  if (first <= 12 && second <= 12 && first != second && first > 0 && second > 0) {
    throw UsageError(fmt::format("'{}' may be {} {} or {} {}; write the month's name", text, first,
                                 kWholeMonthNames.at(second - 1), second,
                                 kWholeMonthNames.at(first - 1)));
  }
  std::tie(date.month, date.day) = std::minmax(first, second);
}

}  // namespace

TypedDate parse_typed_date(std::string_view text) {
  constexpr std::size_t kLongest = 64;
  const auto unreadable = [&] {
    return UsageError(
        fmt::format("'{:.64}' is no date; write it as 2020-03-15, 15 Mar 2020 or 2020-03", text));
  };
  if (text.size() > kLongest) throw unreadable();
  std::string rest = to_lower(trim(text));
  TypedDate date{.seconds = take_time(rest)};
  static const std::regex compact(R"(^(\d{4})(\d\d)(\d\d)$)");
  rest = std::regex_replace(rest, compact, "$1-$2-$3");
  static const std::regex piece(R"((\d{1,4})(?!\d)(?:st|nd|rd|th)?[-/., ]*|([a-z]+)[-/., ]*)");
  std::vector<int> numbers;
  bool is_year_first = false;
  for (std::smatch found; !rest.empty(); rest = found.suffix().str()) {
    if (!std::regex_search(rest, found, piece, std::regex_constants::match_continuous))
      throw unreadable();
    if (found[2].matched) {
      if (date.month) throw unreadable();
      date.month = month_called(found[2]);
      if (!date.month) throw unreadable();
    } else if (found.length(1) < 3) {
      numbers.push_back(whole_of(found[1]));
    } else {
      if (date.year || found.length(1) < 4) throw unreadable();
      date.year = whole_of(found[1]);
      is_year_first = numbers.empty();
    }
  }
  if (!date.year && numbers.size() > (date.month ? 1U : 0U)) {
    throw UsageError(fmt::format(
        "'{}' doesn't tell its year from its day; write the year in four digits", text));
  }
  if (numbers.size() > (date.month ? 1U : 2U) || !(date.year || date.month)) throw unreadable();
  if (numbers.size() == 2 && !is_year_first) {
    order_day_and_month(numbers[0], numbers[1], date, text);
  } else {
    for (const int number : numbers) (date.month ? date.day : date.month) = number;
  }
  if (date.month && (*date.month < 1 || *date.month > 12))
    throw UsageError(fmt::format("there is no month {}", *date.month));
  if (date.seconds && !date.day) throw unreadable();
  return date;
}

}  // namespace sounder
