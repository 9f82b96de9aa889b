#include "core/geo/degrees.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace sounder {
namespace {

/// `name` is "longitude" or "latitude", and `direction` "east" or "north".
bool holds_degrees(const Axis& axis, std::string_view name, std::string_view direction) {
  if (axis.values.empty()) return false;
  const std::string_view standard_name = attribute(axis.attributes, "standard_name");
  if (standard_name.starts_with("grid_") || standard_name.starts_with("projection_")) return false;
  std::string units = to_lower(axis.units);
  std::erase_if(units, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  for (const std::string_view degree : {"degrees", "degree", "deg", "°", ""}) {
    if (!units.starts_with(degree)) continue;
    const std::string_view rest = std::string_view(units).substr(degree.size());
    if (!rest.empty())
      return !degree.empty() && (rest == direction || rest == direction.substr(0, 1));
    break;
  }
  const auto names_it = [&](std::string_view text) {
    const std::string lower = to_lower(text);
    return lower == name || lower == name.substr(0, 3);
  };
  return standard_name == name || names_it(axis.name) || names_it(axis.long_name);
}

}  // namespace

bool is_longitude(const Axis& axis) { return holds_degrees(axis, "longitude", "east"); }

bool is_latitude(const Axis& axis) {
  // Some files mislabel metres or indices. The margin is for rounding, and for halo rows.
  const auto impossible = [](double value) { return std::abs(value) > 95; };
  return holds_degrees(axis, "latitude", "north") &&
         std::none_of(axis.values.begin(), axis.values.end(), impossible);
}

}  // namespace sounder
