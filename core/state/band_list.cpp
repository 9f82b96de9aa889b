#include "core/state/band_list.h"

#include <fmt/core.h>

#include <set>

#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder {

std::vector<Index> parse_band_list(std::string_view text) {
  constexpr Index kMostBands = 100'000;
  std::set<Index> bands;
  for (const std::string_view item : split(text, ',')) {
    if (item.empty()) continue;
    const std::vector<std::string_view> ends = split(item, ':');
    const Index first = parse_integer(ends.front()).value_or(-1);
    const Index last = parse_integer(ends.back()).value_or(-1);
    if (ends.size() > 2 || first < 0 || last < first || last >= kMostBands) {
      throw UsageError(
          fmt::format("'{}' names no bands; write indices from 0, such as 0, 107:112", item));
    }
    for (Index band = first; band <= last; ++band) bands.insert(band);
  }
  return {bands.begin(), bands.end()};
}

std::string format_band_list(const std::vector<Index>& bands) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < bands.size(); first = ++last) {
    while (last + 1 < bands.size() && bands[last + 1] == bands[last] + 1) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ", ", bands[first]);
    if (last > first) text += fmt::format(":{}", bands[last]);
  }
  return text;
}

}  // namespace sounder
