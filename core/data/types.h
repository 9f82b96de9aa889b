#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sounder {

using Index = std::int64_t;

/// The type that a field's values are held, compared and binned in.
enum class Precision : std::uint8_t { f32, f64 };

constexpr std::size_t size_of(Precision precision) { return precision == Precision::f32 ? 4 : 8; }

/// Calls `body` with a float or a double, as a tag for the type.
template <class Body>
decltype(auto) with_type(Precision precision, Body&& body) {
  return precision == Precision::f32 ? body(float{}) : body(double{});
}

/// Consecutive stored indices along one axis.
struct Range {
  Index begin = 0;
  Index count = 0;

  Index end() const { return begin + count; }
  bool holds(const Range& inner) const { return begin <= inner.begin && inner.end() <= end(); }
  bool operator==(const Range&) const = default;
};

/// One range for each axis of a grid.
using Box = std::vector<Range>;

inline Index cell_count(const Box& box) {
  Index cells = 1;
  for (const Range& range : box) cells *= range.count;
  return cells;
}

struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

/// A piece of a file's metadata, as text for people.
struct Attribute {
  std::string name;
  std::string value;
};

/// The value of the attribute of that name, or "".
inline std::string_view attribute(const std::vector<Attribute>& attributes, std::string_view name) {
  for (const Attribute& candidate : attributes) {
    if (candidate.name == name) return candidate.value;
  }
  return {};
}

}  // namespace sounder
