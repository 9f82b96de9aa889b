#include "core/state/following.h"

#include <algorithm>
#include <cmath>

#include "core/data/units.h"
#include "core/geo/degrees.h"
#include "core/io/time/time_match.h"

namespace sounder {

std::optional<double> metres_down(const Axis& axis) {
  if (axis.role != Role::z || axis.values.empty()) return std::nullopt;
  const std::optional<double> metres = in_metres(axis.units);
  if (!metres) return std::nullopt;
  // Depths below zero are heights, whatever the file calls them.
  return axis.points_down && std::ranges::max(axis.values) > 0 ? *metres : -*metres;
}

std::optional<double> coordinate_on(const Axis& to, const Axis& from, double coordinate) {
  if (to.role != from.role || to.values.empty() || from.values.empty()) return std::nullopt;
  if (to.role == Role::time) {
    const std::optional<TimeUnits> units = time_units(from.units, from.attributes);
    // A time of year tells no date.
    if (!units || (is_climatology(from) && !is_climatology(to))) return std::nullopt;
    return coordinate_of_date(to, coordinate, *units);
  }
  if (const auto own = metres_down(to), other = metres_down(from); own && other)
    return coordinate * *other / *own;
  if (to.role == Role::x || to.role == Role::y) {
    const bool alike =
        (is_longitude(to) && is_longitude(from)) || (is_latitude(to) && is_latitude(from));
    return alike ? std::optional(coordinate) : std::nullopt;
  }
  // Pressures and wavelengths. Model levels have no units, or 1.
  if (to.role == Role::other || !(in_metres(to.units) || conversion(to.units, "Pa")))
    return std::nullopt;
  const std::optional<Conversion> units = conversion(from.units, to.units);
  return units ? std::optional((*units)(coordinate)) : std::nullopt;
}

Index nearest_index(const Axis& axis, double coordinate) {
  if (!is_longitude(axis)) return axis.nearest(coordinate);
  const auto apart = [&](double own) { return std::abs(std::remainder(own - coordinate, 360)); };
  return std::ranges::min_element(axis.values, {}, apart) - axis.values.begin();
}

std::optional<Index> index_on(const Axis& to, const Axis& from, Index index) {
  if (index < 0 || index >= from.size) return std::nullopt;
  const std::optional<double> coordinate = coordinate_on(to, from, from.value(index));
  if (!coordinate) return std::nullopt;
  // A mean holds for all of its period, however far its stamp is.
  for (Index i = 0; !to.bounds.empty() && to.role == Role::time && i < to.size; ++i) {
    if (to.bounds[i] <= *coordinate && *coordinate < to.bounds[i + 1]) return i;
  }
  return nearest_index(to, *coordinate);
}

bool can_lead(const Axis& leader, const Axis& follower, const Dataset& data) {
  return leader.role == follower.role && leader.size > 0 &&
         data.input_of(leader.name) != data.input_of(follower.name) &&
         coordinate_on(follower, leader, leader.value(0));
}

AxisPtr leader_of(const Document& document, const Axis& axis) {
  const Dataset& data = *document.data;
  if (data.inputs.size() < 2) return nullptr;
  const auto leads = [&](const AxisPtr& other) { return can_lead(*other, axis, data); };
  for (const AxisPtr& other : data.axes) {
    if (document.navigation.indices.contains(other->name) && leads(other)) return other;
  }
  // No slider has been moved yet, so the axes of later data sets follow the earliest one.
  for (const AxisPtr& other : data.axes) {
    if (other->name == axis.name || data.input_of(axis.name).empty()) break;
    if (leads(other)) return other;
  }
  return nullptr;
}

}  // namespace sounder
