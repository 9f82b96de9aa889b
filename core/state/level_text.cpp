#include "core/state/level_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/color_maps.h"
#include "core/io/metadata.h"

namespace sounder {
namespace {

/// `count` levels from `first`, as they would be typed: 0.3, and not 0.30000000000000004.
std::vector<double> even_levels(double first, double interval, double count) {
  if (!(count <= kMostLevels))
    throw UsageError(
        fmt::format("there can be up to {} levels; set them further apart", kMostLevels));
  std::vector<double> levels;
  for (int n = 0; n < count; ++n) {
    const double level = first + n * interval;
    levels.push_back(std::abs(level) < 1e-9 * interval
                         ? 0
                         : parse_number(fmt::format("{:.13g}", level)).value_or(level));
  }
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  return levels;
}

/// 1, 2, 2.5 or 5 times a power of ten, whichever is nearest.
double round_interval(double wanted) {
  const double decade = std::pow(10, std::floor(std::log10(wanted)));
  const auto miss = [&](double factor) {
    // Levels such as 27.25 take a digit more.
    return std::abs(std::log(factor * decade / wanted)) + (factor == 2.5 ? 0.25 : 0);
  };
  return decade * std::ranges::min({1.0, 2.0, 2.5, 5.0, 10.0}, {}, miss);
}

int count_of_steps(double number) {
  if (number >= 1 && number < kMostLevels - 2 && number == std::floor(number))
    return static_cast<int>(number);
  throw UsageError(fmt::format("the number of steps is a whole one from 1 to {}", kMostLevels - 3));
}

}  // namespace

std::vector<double> LevelChoice::covering(Interval range) const {
  if (!listed.empty()) return listed;
  const auto [low, high] = std::minmax(range.low, range.high);
  if (is_exact) return even_levels(low, (high - low) / count, count + 1);
  double step = interval > 0 ? interval : round_interval((high - low) / count);
  if (interval == 0 && (high - low) / step > kMostLevels - 3) step = round_interval(2 * step);
  constexpr double kRounding = 1e-5;  // of an interval
  const double first = std::floor(low / step + kRounding);
  const double last = std::max(std::ceil(high / step - kRounding), first + 1);
  return even_levels(first * step, step, last - first + 1);
}

LevelChoice parse_levels(std::string_view text) {
  const std::string lower = to_lower(trim(text));
  const auto number = [&](std::string_view word) {
    const std::optional<double> value = parse_number(word);
    if (value && std::isfinite(*value)) return *value;
    throw UsageError(fmt::format(
        "'{}' names no levels; write 0,5,10 or 0:30:5 or 'every 5' or 'about 12'", text));
  };
  const auto interval = [&](std::string_view word) {
    if (number(word) <= 0) throw UsageError("the interval between levels must be above 0");
    return number(word);
  };
  if (lower.empty() || lower == "auto") return {};
  if (lower.starts_with("every")) return {.interval = interval(lower.substr(5))};
  if (lower.starts_with("about")) return {.count = count_of_steps(number(lower.substr(5)))};
  LevelChoice choice;
  for (const std::string_view word : io::words(lower)) {
    const std::vector<std::string_view> parts = split(word, ':');
    if (parts.size() != 3) {
      choice.listed.push_back(number(word));
      continue;
    }
    const auto [first, last] = std::minmax({number(parts[0]), number(parts[1])});
    const double step = interval(parts[2]);
    for (const double level :
         even_levels(first, step, std::floor((last - first) / step + 1e-9) + 1))
      choice.listed.push_back(level);
  }
  std::ranges::sort(choice.listed);
  choice.listed.erase(std::unique(choice.listed.begin(), choice.listed.end()), choice.listed.end());
  if (std::ssize(choice.listed) > kMostLevels)
    throw UsageError(fmt::format("there can be up to {} levels", kMostLevels));
  return choice;
}

LevelChoice parse_steps(std::string_view text) {
  if (const std::optional<double> count = parse_number(text))
    return {.count = count_of_steps(*count), .is_exact = true};
  LevelChoice choice = parse_levels(text);
  if (choice.listed.size() == 1) throw UsageError("steps of colour need two levels or more");
  if (choice.listed.empty() && !to_lower(trim(text)).starts_with("about")) choice.count = 14;
  return choice;
}

}  // namespace sounder
