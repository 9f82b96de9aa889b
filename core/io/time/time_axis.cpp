#include "core/io/time/time_axis.h"

#include <algorithm>
#include <array>

#include "core/io/metadata.h"

namespace sounder {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Reads `text` by a pattern in which Y, M, D, J (day of the year), h, m and s stand for digits,
/// '~' for a separator within a date, and 'T' for one before a time.
std::optional<double> match(std::string_view text, std::string_view pattern) {
  constexpr std::string_view kParts = "YMDJhms";
  if (text.size() < pattern.size()) return std::nullopt;
  if (text.size() > pattern.size() && is_digit(text[pattern.size()])) return std::nullopt;
  std::array<int, kParts.size()> parts{};
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (const auto part = kParts.find(pattern[i]); part != std::string_view::npos) {
      if (!is_digit(text[i])) return std::nullopt;
      parts[part] = parts[part] * 10 + (text[i] - '0');
      continue;
    }
    const std::string_view allowed = pattern[i] == '~'   ? "-._/"
                                     : pattern[i] == 'T' ? "Tt _"
                                                         : pattern.substr(i, 1);
    if (allowed.find(text[i]) == std::string_view::npos) return std::nullopt;
  }
  const auto part = [&](char name, int absent) {
    return pattern.find(name) == std::string_view::npos ? absent : parts[kParts.find(name)];
  };
  const Date date{part('Y', 0), part('M', 1), part('D', 1)};
  if (date.year < 1600 || date.year > 2400 || !is_valid(date, Calendar::standard) ||
      part('h', 0) > 23 || part('m', 0) > 59 || part('s', 0) > 59) {
    return std::nullopt;
  }
  const std::int64_t day = day_number(date, Calendar::standard) + part('J', 1) - 1;
  if (date_of(day, Calendar::standard).year != date.year) return std::nullopt;
  return static_cast<double>(day * 86'400 + part('h', 0) * 3600 + part('m', 0) * 60 + part('s', 0));
}

}  // namespace

std::optional<TimeUnits> time_units(std::string_view units,
                                    const std::vector<Attribute>& attributes) {
  std::string_view name = io::attribute(attributes, "calendar");
  if (name.empty()) name = io::attribute(attributes, "calendar_type");
  const std::optional<Calendar> calendar = parse_calendar(name);
  return calendar ? parse_time_units(units, *calendar) : std::nullopt;
}

std::optional<double> find_date(std::string_view text) {
  constexpr std::array kPatterns{
      "YYYY~MM~DDThh:mm:ss", "YYYY~MM~DDThh:mm", "YYYY~MM~DD", "YYYYMMDDThhmmss",
      "YYYYMMDDhhmmss",      "YYYYMMDD",         "AYYYYJJJ",   "doyYYYYJJJ"};
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && is_digit(text[at - 1])) continue;
    for (const char* pattern : kPatterns) {
      if (const auto instant = match(text.substr(at), pattern)) return instant;
    }
  }
  // A month alone counts only at the end, so that 2001-02-30 is not taken for one.
  const std::size_t at = text.size() - std::min<std::size_t>(text.size(), 7);
  return at > 0 && is_digit(text[at - 1]) ? std::nullopt : match(text.substr(at), "YYYY-MM");
}

Axis dated_axis(const std::vector<double>& instants) {
  Axis axis{"time", static_cast<Index>(instants.size()), Role::time, "", "days since 1970-01-01"};
  for (const double instant : instants) axis.values.push_back(instant / kSecondsPerDay);
  axis.labels = format_instants(instants, Calendar::standard);
  axis.attributes = {{"units", axis.units}, {"calendar", "standard"}};
  return axis;
}

std::optional<Axis> dated_axis(const std::vector<std::string>& names) {
  std::vector<double> instants;
  for (const std::string& name : names) {
    const std::optional<double> instant = find_date(name);
    if (!instant) return std::nullopt;
    instants.push_back(*instant);
  }
  std::vector<double> sorted = instants;
  std::sort(sorted.begin(), sorted.end());
  if (names.empty() || std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end()) {
    return std::nullopt;
  }
  return dated_axis(instants);
}

}  // namespace sounder
