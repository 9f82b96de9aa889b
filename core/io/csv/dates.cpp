#include "core/io/csv/dates.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/csv/cells.h"
#include "core/io/encoding.h"
#include "core/io/time/time_units.h"

namespace sounder::csv {
namespace {

constexpr std::string_view kFigures = "0123456789";
constexpr std::string_view kSmallLetters = "abcdefghijklmnopqrstuvwxyz";

enum class Order : std::uint8_t { year_first, day_first, month_first };

/// A date as it is written, before the order of its numbers is known.
struct WrittenDate {
  std::array<int, 3> numbers{};
  /// Set if the cell alone shows the order of its numbers.
  std::optional<Order> order;
  bool has_short_year = false;
  char mark = 0;
  /// What follows the date.
  std::string clock;

  Date date(Order assumed) const {
    const auto [a, b, c] = numbers;
    const Order own = order.value_or(assumed);
    Date result = own == Order::year_first  ? Date{a, b, c}
                  : own == Order::day_first ? Date{c, b, a}
                                            : Date{c, a, b};
    // Years of two digits lie between 1950 and 2049, as spreadsheets read them today.
    if (has_short_year) result.year += result.year < 50 ? 2000 : 1900;
    return result;
  }
};

std::string_view take_run(std::string_view& text, std::string_view allowed) {
  const std::string_view run = text.substr(0, text.find_first_not_of(allowed));
  text.remove_prefix(run.size());
  return run;
}

int whole_of(std::string_view digits) {
  return static_cast<int>(parse_integer(digits).value_or(0));
}

/// The number, from 1, of the month that `word` names or abbreviates; 0 for any other word.
int month_named(std::string_view word) {
  const auto names = split(
      "january february march april may june july august september october november december", ' ');
  const auto found = std::ranges::find_if(
      names, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

/// "2021-03-04", "4.3.2021", "4 Mar 21", "Thursday, March 4th, 2021" or "20210304".
std::optional<WrittenDate> split_date(std::string_view cell) {
  const std::string lower = to_lower(cell);
  std::string_view text = lower;
  WrittenDate written;
  std::array<std::size_t, 3> lengths{};
  std::optional<std::size_t> named;
  for (std::size_t n = 0; n < 3;) {
    const std::string_view marks = take_run(text, " -/.,");
    if (n == 1 && !marks.empty()) written.mark = marks[0];
    const std::string_view digits = take_run(text, kFigures);
    if (n == 0 && digits.size() >= 8 && digits.size() <= 14 && digits.size() % 2 == 0) {
      return WrittenDate{.numbers = {whole_of(digits.substr(0, 4)), whole_of(digits.substr(4, 2)),
                                     whole_of(digits.substr(6, 2))},
                         .order = Order::year_first,
                         .clock = lower.substr(digits.data() - lower.data() + 8)};
    }
    const std::string_view word = digits.empty() ? take_run(text, kSmallLetters) : "";
    if (digits.size() > 4 || (digits.empty() && word.empty())) return std::nullopt;
    if (io::is_one_of(word.substr(0, 3), "st nd rd th mon tue wed thu fri sat sun")) continue;
    written.numbers.at(n) = word.empty() ? whole_of(digits) : month_named(word);
    if (!word.empty() && (named || written.numbers.at(n) == 0)) return std::nullopt;
    if (!word.empty()) named = n;
    lengths.at(n++) = digits.size();
  }
  written.has_short_year = lengths[0] < 3 && lengths[2] < 3;
  if (named) written.order = named == 0U ? Order::month_first : Order::day_first;
  if (lengths[0] > 2) written.order = Order::year_first;
  written.clock = text;
  return written;
}

/// "18:30", "6:30:00 PM", "1830" or "18:30:00+01:00", in seconds from midnight in UTC.
std::optional<double> seconds_of_day(std::string_view cell) {
  std::string clock = to_lower(cell);
  clock.erase(0, clock.find_first_not_of(" t_,"));
  std::ranges::replace(clock, ',', '.');
  if (clock.empty()) return 0;
  if (clock.find_first_not_of(kFigures) == std::string::npos && clock.size() % 2 == 1)
    clock.insert(0, "0");
  double shift = 0;
  for (const std::string_view half : {"am", "pm"}) {
    const std::size_t at = clock.find(half);
    if (at == std::string::npos) continue;
    const int hour = whole_of(clock.substr(0, clock.find_first_not_of(kFigures)));
    if (hour > 12) return std::nullopt;
    shift = 12 * 3600.0 * ((half == "pm" ? 1 : 0) - (hour == 12 ? 1 : 0));
    clock.erase(at, half.size());
  }
  const auto units = parse_time_units("s since 1970-01-01 " + clock, Calendar::gregorian);
  if (!units || clock.find_first_of(kFigures) != 0) return std::nullopt;
  return units->origin_seconds + shift;
}

/// The one order in which all of a column's dates exist.
Order order_of(const PointTable& table, const TextColumn& column,
               const std::vector<std::optional<WrittenDate>>& dates) {
  const std::string hint = io::lower_alnum(column.heading.units + column.heading.name);
  if (hint.starts_with("dm") || hint.starts_with("ddm")) return Order::day_first;
  if (hint.starts_with("md") || hint.starts_with("mmd") || hint.starts_with("monday"))
    return Order::month_first;
  if (hint.starts_with("yy")) return Order::year_first;
  const auto open = std::ranges::find_if(dates, [](const auto& own) { return own && !own->order; });
  if (open == dates.end() || (*open)->mark == '.') return Order::day_first;
  std::vector orders{Order::day_first, Order::month_first};
  if ((*open)->has_short_year && (*open)->mark == '-') orders.push_back(Order::year_first);
  for (const std::optional<WrittenDate>& own : dates) {
    const auto fails = [&](Order order) { return !is_valid(own->date(order), Calendar::standard); };
    // A date that exists in no order is reported later.
    if (own && !std::ranges::all_of(orders, fails)) std::erase_if(orders, fails);
  }
  for (std::size_t row = 0; row < dates.size(); ++row) {
    if (!dates[row] || dates[row]->date(orders[0]) == dates[row]->date(orders.back())) continue;
    table.refuse(column, row,
                 fmt::format("may have its day or its month first; write dates as 2020-01-31, or "
                             "head the column \"{0} (dd/mm/yyyy)\" or \"{0} (mm/dd/yyyy)\"",
                             column.heading.name));
  }
  return orders[0];
}

double midnight_of(const Date& date) {
  return static_cast<double>(day_number(date, Calendar::standard)) * kSecondsPerDay;
}

std::optional<double> figure_of(std::string_view cell) {
  const std::optional<double> number = parse_cell(cell, '.');
  return number && cell.find(',') == std::string_view::npos ? number : parse_cell(cell, ',');
}

/// The instant in each row; empty if the column doesn't hold dates.
std::vector<double> dates_in(const PointTable& table, const TextColumn& column) {
  std::optional<TimeUnits> counted = parse_time_units(column.heading.units, Calendar::standard);
  std::vector<std::optional<WrittenDate>> dates(column.size());
  bool are_serial = column.heading.meaning == Meaning::date;
  for (std::size_t row = 0; !counted && row < dates.size(); ++row) {
    dates[row] = split_date(column[row]);
    // Seconds since 1970 have as many digits as a date with its hour.
    if (dates[row] && figure_of(column[row]) &&
        (dates[row]->numbers[0] < 1800 || dates[row]->numbers[0] > 2200))
      dates[row].reset();
    const double serial = figure_of(column[row]).value_or(0);
    are_serial = are_serial && (column[row].empty() || (serial > 1e4 && serial < 8e4));
  }
  // These are a spreadsheet's serial day numbers, which appear when a column has lost its date
  // format.
  if (!counted && are_serial) counted = parse_time_units("days since 1899-12-30", {});
  if (!counted && std::ranges::none_of(dates, [](const auto& own) { return own.has_value(); }))
    return {};
  const Order order = order_of(table, column, dates);
  std::vector<double> instants(dates.size(), NAN);
  for (std::size_t row = 0; row < dates.size(); ++row) {
    if (column[row].empty()) continue;
    if (counted) {
      instants[row] = counted->instant(figure_of(column[row]).value_or(NAN)).value_or(NAN);
      instants[row] = std::round(instants[row] * 1e3) / 1e3;
    } else if (dates[row] && is_valid(dates[row]->date(order), Calendar::standard)) {
      instants[row] =
          midnight_of(dates[row]->date(order)) + seconds_of_day(dates[row]->clock).value_or(NAN);
    }
    if (std::isnan(instants[row])) table.refuse(column, row, "is not a date");
  }
  return instants;
}

/// The instant in each row; empty unless there are columns of years, months and days.
std::vector<double> dates_in_parts(const PointTable& table) {
  const std::array parts{table.find(Meaning::year), table.find(Meaning::month),
                         table.find(Meaning::day)};
  if (std::ranges::count(parts, nullptr) > 0) return {};
  std::vector<double> instants(table.lines.size(), NAN);
  for (std::size_t row = 0; row < instants.size(); ++row) {
    const auto cell = [&](std::size_t n) { return (*parts.at(n))[row]; };
    if (cell(0).empty() || cell(1).empty() || cell(2).empty()) continue;
    const auto number = [&](std::size_t n) {
      return static_cast<int>(std::clamp(figure_of(cell(n)).value_or(0), 0.0, 1e4));
    };
    const Date date{number(0), std::max(number(1), month_named(to_lower(cell(1)))), number(2)};
    if (!is_valid(date, Calendar::standard))
      table.refuse(*parts[2], row,
                   fmt::format("is no day of the month {} of {}", cell(1), cell(0)));
    instants[row] = midnight_of(date);
  }
  return instants;
}

/// Whether the column holds times of day, which are then added.
bool add_clock(const PointTable& table, const TextColumn& column, std::vector<double>& instants) {
  std::vector<double> timed = instants;
  bool has_colons = false;
  std::size_t longest = 0;
  for (std::size_t row = 0; row < column.size(); ++row) {
    has_colons = has_colons || column[row].find(':') != std::string_view::npos;
    longest = std::max(longest, column[row].size());
  }
  for (std::size_t row = 0; row < column.size(); ++row) {
    std::string cell(column[row]);
    // A spreadsheet drops the zeros of 0030.
    if (!has_colons && longest <= 6) cell.insert(0, longest + longest % 2 - cell.size(), '0');
    const std::optional<double> seconds = seconds_of_day(cell);
    if (!seconds && !has_colons) return false;
    if (!seconds) table.refuse(column, row, "is not a time of day");
    timed[row] += *seconds;
  }
  instants = std::move(timed);
  return true;
}

}  // namespace

PointDates read_dates(const PointTable& table) {
  PointDates found;
  for (const Meaning meaning : {Meaning::date, Meaning::time}) {
    const TextColumn* column = table.find(meaning);
    if (column == nullptr || !found.instants.empty()) continue;
    found.instants = dates_in(table, *column);
    if (!found.instants.empty()) found.columns = {column};
  }
  if (found.instants.empty()) found.instants = dates_in_parts(table);
  const auto has_clock = [](double instant) { return std::abs(std::fmod(instant, 86'400)) > 0; };
  if (found.instants.empty() || std::ranges::any_of(found.instants, has_clock)) return found;
  const TextColumn* clock = table.find(Meaning::time);
  if (clock != nullptr && std::ranges::count(found.columns, clock) == 0) {
    std::size_t row = 0;
    while (row + 1 < clock->size() && (*clock)[row].empty()) ++row;
    // The column of times may hold whole dates with their times, even if there is a column of days.
    std::vector<double> whole =
        (*clock)[row].find_first_of("-/") < 5 ? dates_in(table, *clock) : std::vector<double>();
    const bool is_whole = !whole.empty();
    if (is_whole) found.instants = std::move(whole);
    if (is_whole || add_clock(table, *clock, found.instants)) {
      found.columns.push_back(clock);
      return found;
    }
  }
  for (const auto& [meaning, seconds] :
       {std::pair(Meaning::hour, 3600), {Meaning::minute, 60}, {Meaning::second, 1}}) {
    const TextColumn* part = table.find(meaning);
    if (part == nullptr) break;
    for (std::size_t row = 0; row < part->size(); ++row) {
      const std::optional<double> number = figure_of((*part)[row]);
      found.instants[row] += number ? *number * seconds : seconds_of_day((*part)[row]).value_or(0);
    }
  }
  return found;
}

}  // namespace sounder::csv
