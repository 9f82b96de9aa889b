#pragma once

// `transfer(entry, value)` writes a value to an entry or reads it from there. These are for the
// standard types; schema.cpp has those for the document's own.

#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "core/state/entry.h"
#include "core/state/enum_names.h"

namespace sounder::workspace {

/// Far beyond any axis, and small enough that sums of two don't overflow.
constexpr Index kLargestIndex = Index{1} << 60;
/// In degrees. Files count longitudes a turn or two from Greenwich.
constexpr double kFarthestLongitude = 1e6;

inline void transfer(Entry& entry, bool& value) { entry.flag(value); }
inline void transfer(Entry& entry, double& value) { entry.number(value); }
inline void transfer(Entry& entry, std::string& value) { entry.text(value); }

template <std::integral Whole>
void transfer(Entry& entry, Whole& value, Index least = 0,
              Index most = std::min<Index>(std::numeric_limits<Whole>::max() / 2, kLargestIndex)) {
  Index wide = value;
  entry.whole(wide, least, most);
  value = static_cast<Whole>(wide);
}

/// A finite number within limits.
inline void transfer(Entry& entry, double& value, double least, double most) {
  entry.number(value);
  entry.expect(value >= least && value <= most, "a number within its limits");
}

template <class Enum>
requires std::is_enum_v<Enum>
void transfer(Entry& entry, Enum& value, const Names& names) {
  int position = static_cast<int>(value);
  entry.choice(position, names);
  value = static_cast<Enum>(position);
}

template <class Enum>
requires std::is_enum_v<Enum>
void transfer(Entry& entry, Enum& value) { transfer(entry, value, names_of(value)); }

void transfer(Entry& entry, Interval& interval);
/// As on the command line: the first index and the last.
void transfer(Entry& entry, Range& range);
/// As "#rrggbbaa".
void keep_color(Entry& entry, kernel::Rgba& color);

// Containers hand `rest`, such as limits or names, on to their items.

template <class T, class... Rest>
void transfer(Entry& entry, std::optional<T>& value, const Rest&... rest) {
  if (entry.null(!value)) return value.reset();
  if (!value) value.emplace();
  transfer(entry, *value, rest...);
}

template <class T, class... Rest>
void transfer(Entry& entry, std::vector<T>& items, const Rest&... rest) {
  const std::size_t count = entry.list(items.size());
  if (entry.reading()) items.assign(count, T());
  for (std::size_t i = 0; i < count; ++i)
    entry.item(i, [&](Entry& own) { transfer(own, items[i], rest...); });
}

template <class T, std::size_t N>
void transfer(Entry& entry, std::array<T, N>& items) {
  entry.expect(entry.list(N) == N, "a list of " + std::to_string(N));
  for (std::size_t i = 0; i < N; ++i) entry.item(i, [&](Entry& own) { transfer(own, items[i]); });
}

template <class T, class... Rest>
void transfer(Entry& entry, std::map<std::string, T>& items, const Rest&... rest) {
  Names own;
  own.reserve(items.size());
  for (const auto& item : items) own.push_back(item.first);
  for (const std::string& key : entry.keys(own))
    entry.member(key, [&](Entry& item) { transfer(item, items[key], rest...); });
}

/// Reads or writes two members as a list of two.
template <class T>
void transfer_pair(Entry& entry, T& first, T& second) {
  std::array pair{first, second};
  transfer(entry, pair);
  first = pair[0];
  second = pair[1];
}

/// One member of an object.
template <class T, class... Rest>
void keep(Entry& entry, const char* key, T& value, const Rest&... rest) {
  entry.member(key, [&](Entry& own) { transfer(own, value, rest...); });
}

}  // namespace sounder::workspace
