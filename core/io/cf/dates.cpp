#include "core/io/cf/dates.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/text.h"
#include "core/io/cf/names.h"
#include "core/io/encoding.h"
#include "core/io/time/time_axis.h"

namespace sounder::cf {
namespace {

constexpr Index kMostDates = 1 << 22;
constexpr std::string_view kEpoch = "days since 1970-01-01";

/// The last part of a date that is written as digits. A fraction is a share of that part.
enum class Digits : std::uint8_t { year, month, day, hour, day_of_year };

std::optional<Digits> stated_digits(const std::vector<Attribute>& attributes) {
  const std::string units = io::lower_alnum(attribute(attributes, "units"));
  // CDO's absolute axes: "day as %Y%m%d.%f".
  if (units.starts_with("dayasymd")) return Digits::day;
  if (units.starts_with("monthasym")) return Digits::month;
  if (units.starts_with("yearasy")) return Digits::year;
  if (units.find("since") != std::string::npos) return std::nullopt;
  const std::string text = units + io::lower_alnum(attribute(attributes, "long_name"));
  for (const auto& [form, digits] : {std::pair{"yyyymmddhh", Digits::hour},
                                     {"yyyymmdd", Digits::day},
                                     {"yyyymm", Digits::month},
                                     {"yyyyddd", Digits::day_of_year}}) {
    if (text.find(form) != std::string::npos) return digits;
  }
  return std::nullopt;
}

/// Days since 1970; none if the digits are no date.
std::optional<double> day_of_digits(double value, Digits digits, Calendar calendar) {
  if (!(value >= 0 && value < 1e13)) return std::nullopt;
  auto rest = static_cast<std::int64_t>(value);
  const double fraction = value - static_cast<double>(rest);
  const auto take = [&](int base) {
    return static_cast<int>(std::exchange(rest, rest / base) % base);
  };
  const int hour = digits == Digits::hour ? take(100) : 0;
  const int ordinal = digits == Digits::day_of_year ? take(1000) : 1;
  Date date;
  if (digits == Digits::hour || digits == Digits::day) date.day = take(100);
  if (digits != Digits::year && digits != Digits::day_of_year) date.month = take(100);
  date.year = rest;
  if (!is_valid(date, calendar) || hour > 24 || ordinal < 1 || ordinal > 366) return std::nullopt;
  const std::int64_t day = day_number(date, calendar);
  const double length = digits == Digits::year    ? day_number({rest + 1}, calendar) - day
                        : digits == Digits::month ? days_in_month(rest, date.month, calendar)
                        : digits == Digits::hour  ? 1.0 / 24
                                                  : 1;
  return static_cast<double>(day + ordinal - 1) + hour / 24.0 + fraction * length;
}

void digits_to_days(Axis& axis, std::vector<double>& ends) {
  std::optional<Digits> digits = stated_digits(axis.attributes);
  const auto modern = [](double value) { return value >= 1600'00'00 && value < 2400'00'00; };
  if (!digits && axis.units.empty() && std::ranges::all_of(axis.values, modern))
    digits = Digits::day;
  const std::optional<TimeUnits> units = time_units(kEpoch, axis.attributes);
  if (!digits || !units) return;
  std::array lists{axis.values, ends};
  for (std::vector<double>& list : lists) {
    for (double& value : list) {
      const std::optional<double> day = day_of_digits(value, *digits, units->calendar);
      if (!day) return;
      value = *day;
    }
  }
  axis.values = std::move(lists[0]);
  ends = std::move(lists[1]);
  axis.units = kEpoch;
  axis.long_name = "time";
  axis.precision = Precision::f64;
  std::erase_if(axis.attributes, [](const Attribute& own) {
    return !io::is_one_of(own.name, "calendar calendar_type axis standard_name");
  });
  axis.attributes.push_back({"units", axis.units});
}

/// A float can't hold most times of day. This is the roundest time that is stored as `value`.
double roundest_time(double value, const TimeUnits& units) {
  const std::optional<double> instant = units.instant(value);
  if (!instant || units.unit_months != 0) return value;
  for (const double step : {kSecondsPerDay, 3600.0, 600.0, 60.0, 1.0}) {
    const double round = units.value(std::round(*instant / step) * step);
    if (static_cast<float>(round) == static_cast<float>(value)) return round;
  }
  return value;
}

/// If every time stamp lies at the end of its interval, moves the stamps to the middles. Returns
/// whether any moved.
bool centre_means(Axis& axis, const std::vector<double>& ends) {
  if (ends.empty()) return false;
  for (Index i = 0; i < axis.size; ++i) {
    const auto [start, end] = std::minmax(ends[2 * i], ends[2 * i + 1]);
    if (std::abs(axis.values[i] - end) > 1e-3 * (end - start)) return false;
  }
  const std::vector<double> stamps = axis.values;
  for (Index i = 0; i < axis.size; ++i) axis.values[i] = (ends[2 * i] + ends[2 * i + 1]) / 2;
  return axis.values != stamps;
}

}  // namespace

bool holds_dates(std::string_view name, const std::vector<Attribute>& attributes) {
  const std::string_view units = attribute(attributes, "units");
  return time_units(units, attributes) || stated_digits(attributes) ||
         (units.empty() && to_lower(bare_name(name)) == "date");
}

void date_axis(Axis& axis, std::vector<double>& ends, io::Notices& notices) {
  digits_to_days(axis, ends);
  const std::optional<TimeUnits> units = time_units(axis.units, axis.attributes);
  const auto has_date = [&](double value) { return units->instant(value).has_value(); };
  if (!units || axis.size > kMostDates || !std::ranges::all_of(axis.values, has_date)) {
    const std::string_view calendar = attribute(axis.attributes, "calendar");
    if (axis.units.empty()) return;
    notices.push_back(
        fmt::format("No dates can be had from {} in \"{}\"{}{}; its numbers are shown.", axis.name,
                    axis.units, calendar.empty() ? "" : " and the calendar ", calendar));
    return;
  }
  const std::vector<double> stored = axis.values;
  if (axis.precision == Precision::f32) {
    for (std::vector<double>* list : {&axis.values, &ends}) {
      for (double& value : *list) value = roundest_time(value, *units);
    }
  }
  if (std::ranges::all_of(ends, has_date) && centre_means(axis, ends)) {
    notices.push_back(fmt::format(
        "{} is stamped at the end of each interval; the middles of its bounds are used.",
        axis.name));
  }
  if (axis.values != stored) axis.precision = Precision::f64;
  std::vector<double> instants;
  for (const double value : axis.values) instants.push_back(*units->instant(value));
  axis.labels = format_instants(instants, units->calendar);
  if (units->unit_months != 0 && units->calendar != Calendar::day_360) {
    notices.push_back(fmt::format("{} is in \"{}\", which is read as counting calendar {}.",
                                  axis.name, axis.units,
                                  units->unit_months == 1 ? "months" : "years"));
  }
}

}  // namespace sounder::cf
