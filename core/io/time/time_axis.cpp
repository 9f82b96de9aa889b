#include "core/io/time/time_axis.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/io/metadata.h"

namespace sounder {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Reads `text` by a pattern in which Y, M, D, J (day of the year), h, m and s stand for digits,
/// '~' for a separator within a date, 'T' for one before a time, and '^' for either.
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
                                     : pattern[i] == '^' ? "Tt _-."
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

/// At most `most` of the dates in `text`, each by the first of `patterns` that fits there.
std::vector<double> matches(std::string_view text, std::string_view patterns, std::size_t most) {
  const std::vector<std::string_view> forms = io::words(patterns);
  std::vector<double> found;
  for (std::size_t at = 0; at < text.size() && found.size() < most; ++at) {
    if (at > 0 && is_digit(text[at - 1])) continue;
    for (const std::string_view pattern : forms) {
      const std::optional<double> instant = match(text.substr(at), pattern);
      if (!instant) continue;
      found.push_back(*instant);
      break;
    }
  }
  return found;
}

using Instants = std::vector<std::optional<double>>;

/// The match number `n` in each name; nothing unless all have one.
Instants nth_matches(const std::vector<std::string>& names, std::string_view patterns,
                     std::size_t n) {
  Instants found;
  for (const std::string& name : names) {
    const std::vector<double> own = matches(name, patterns, n + 1);
    if (own.size() <= n) return {};
    found.emplace_back(own[n]);
  }
  return found;
}

/// Digits after a date may also number a tile or a member of an ensemble. They are a time of day if
/// they start at midnight or keep to the hours of the weather services, and to round minutes.
void add_hours(const std::vector<std::string>& names, Instants& days) {
  const Instants timed =
      nth_matches(names, "YYYYMMDD^hhmm YYYY~MM~DD^hhmm YYYYMMDD^hh YYYY~MM~DD^hh YYYYMMDD~thh", 0);
  std::set<double> clocks;
  for (std::size_t i = 0; i < timed.size(); ++i) {
    if (!days[i] || std::floor(*timed[i] / kSecondsPerDay) * kSecondsPerDay != *days[i]) return;
    clocks.insert(*timed[i] - *days[i]);
  }
  const auto multiples = [&](double step) {
    return std::ranges::all_of(clocks, [&](double clock) { return std::fmod(clock, step) == 0; });
  };
  const bool has_minutes = !nth_matches(names, "YYYYMMDD^hhmm YYYY~MM~DD^hhmm", 0).empty();
  const bool is_marked = !nth_matches(names, "YYYYMMDD^hhz YYYYMMDD^hhZ YYYYMMDD~thhz", 0).empty();
  if (!timed.empty() &&
      (is_marked || multiples(3 * 3600) ||
       (multiples(300) && clocks.size() > 1 && (has_minutes || clocks.contains(0))))) {
    days = timed;
  }
}

/// For names that differ only in their digits.
Instants dates_in_kindred_names(const std::vector<std::string>& names) {
  Instants found;
  for (const std::string& name : names) found.push_back(find_date(name));
  if (std::ranges::any_of(found, [](const auto& own) { return own.has_value(); })) {
    add_hours(names, found);
    return found;
  }
  // Digits count as a bare month or year only if they change from name to name.
  for (const std::string_view pattern : {"YYYYJJJ", "YYYYMM", "YYYY~MM", "YYYY"}) {
    for (std::size_t n = 0; n < 3; ++n) {
      Instants own = nth_matches(names, pattern, n);
      const auto is_recent = [](const std::optional<double>& instant) {
        const std::int64_t year =
            date_of(std::llround(*instant / kSecondsPerDay), Calendar::standard).year;
        return year >= 1800 && year <= 2100;
      };
      if (std::ranges::all_of(own, is_recent) &&
          std::ranges::adjacent_find(own, std::not_equal_to()) != own.end())
        return own;
    }
  }
  return found;
}

}  // namespace

std::optional<TimeUnits> time_units(std::string_view units,
                                    const std::vector<Attribute>& attributes) {
  std::string_view name = attribute(attributes, "calendar");
  if (name.empty()) name = attribute(attributes, "calendar_type");
  const std::optional<Calendar> calendar = parse_calendar(name);
  return calendar ? parse_time_units(units, *calendar) : std::nullopt;
}

std::optional<double> find_date(std::string_view text) {
  constexpr std::string_view kPatterns =
      "YYYY~MM~DDThh:mm:ss YYYY~MM~DDThh~mm~ss YYYY~MM~DDThh:mm YYYY~MM~DDThhmmss YYYY~MM~DD "
      "YYYYMMDD^hhmmss "
      "YYYYMMDDhhmmss YYYYMMDDhhmm YYYYMMDDhh YYYYMMDD AYYYYJJJ.hhmm AYYYYJJJ doyYYYYJJJ";
  if (const std::vector<double> found = matches(text, kPatterns, 1); !found.empty())
    return found[0];
  // A month alone counts only at the end, so that 2001-02-30 is not taken for one.
  const std::size_t at = text.size() - std::min<std::size_t>(text.size(), 7);
  return at > 0 && is_digit(text[at - 1]) ? std::nullopt : match(text.substr(at), "YYYY-MM");
}

std::vector<std::optional<double>> dates_in_names(const std::vector<std::string>& names) {
  std::map<std::string, std::vector<std::size_t>> kindred;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string letters = names[i];
    std::erase_if(letters, is_digit);
    kindred[letters].push_back(i);
  }
  Instants dates(names.size());
  for (const auto& [letters, positions] : kindred) {
    std::vector<std::string> own;
    for (const std::size_t i : positions) own.push_back(names[i]);
    const Instants found = dates_in_kindred_names(own);
    for (std::size_t n = 0; n < positions.size(); ++n) dates[positions[n]] = found[n];
  }
  return dates;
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
