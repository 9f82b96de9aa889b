#include "core/io/combine/align.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/data/units.h"
#include "core/io/combine/same_place.h"
#include "core/io/edit.h"
#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"
#include "core/io/time/time_axis.h"

namespace sounder::io {
namespace {

bool is_horizontal(const AxisPtr& axis) { return axis->role == Role::x || axis->role == Role::y; }

AxisPtr renamed(const Axis& old, std::string name) {
  Axis axis = old;
  axis.name = std::move(name);
  return std::make_shared<const Axis>(std::move(axis));
}

/// Equal but for their units, whole turns of longitude, and the rounding of floats.
bool same_coordinates(const Axis& a, const Axis& b) {
  if (a.size != b.size) return false;
  if (a.values.empty() && b.values.empty())
    return a.size == 1 || a.labels.empty() || b.labels.empty() || a.labels == b.labels;
  // A grid file often has the dimensions of its model's output, without their coordinates.
  if (a.values.empty() || b.values.empty()) return a.points_down == b.points_down;
  // The same bands of twin satellites, such as Sentinel-2A and 2B, lie a few nm apart.
  if (a.role == Role::band && a.units == "nm" && b.units == "nm" && !a.labels.empty() &&
      a.labels == b.labels && !a.widths.empty() &&
      std::ranges::equal(a.values, b.values,
                         [](double u, double v) { return std::abs(u - v) < 0.01 * u; }))
    return true;
  const std::optional<Conversion> change =
      a.units.empty() || b.units.empty() || lower_alnum(a.units) == lower_alnum(b.units)
          ? Conversion{}
          : conversion(b.units, a.units);
  // A depth of 10 m is no height of 10 m.
  const bool opposed = a.role == Role::z && a.points_down != b.points_down &&
                       !attribute(a.attributes, "positive").empty() &&
                       !attribute(b.attributes, "positive").empty();
  if (!change || opposed) return false;
  const bool single = a.precision == Precision::f32 || b.precision == Precision::f32;
  const bool circle = a.units == "degrees_east";
  const double step = a.size > 1 ? std::abs(a.values[1] - a.values[0]) : 0;
  return std::equal(a.values.begin(), a.values.end(), b.values.begin(), [&](double u, double v) {
    const double apart = u - (*change)(v);
    return std::abs(circle ? std::remainder(apart, 360) : apart) <=
           1e-3 * step + (single ? 2e-7 : 1e-12) * std::max(std::abs(u), std::abs(u - apart));
  });
}

std::string describe(const Axis& axis) {
  if (axis.values.empty()) return fmt::format("{} indices", axis.size);
  return fmt::format("{} values from {:.9g} to {:.9g}{}{}", axis.size, axis.values.front(),
                     axis.values.back(), axis.units.empty() ? "" : " ", axis.units);
}

/// The instant of a file's first step; infinity if it has no dates.
double start_of(const Dataset& part) {
  const AxisPtr time = Grid{part.axes}.find(Role::time);
  const auto units =
      time && !time->labels.empty() ? time_units(time->units, time->attributes) : std::nullopt;
  return units ? units->instant(time->value(0)).value_or(INFINITY) : INFINITY;
}

struct Known {
  AxisPtr axis;
  const Dataset* owner;
};

/// The axis that `part` is to have in place of `axis`.
AxisPtr counterpart(const AxisPtr& axis, const Dataset& part, std::vector<Known>& known,
                    Notices& notices) {
  const auto find = [&](auto test) { return std::find_if(known.begin(), known.end(), test); };
  const auto namesake = find([&](const Known& k) { return k.axis->name == axis->name; });
  if (namesake != known.end() && same_coordinates(*namesake->axis, *axis)) {
    // The earliest file gives the units, in whatever order the files come.
    if (!axis->values.empty() &&
        (namesake->axis->values.empty() || start_of(part) < start_of(*namesake->owner)))
      *namesake = {axis, &part};
    return namesake->axis;
  }
  const auto twin = find([&](const Known& k) {
    return k.axis->role == axis->role && axis->role != Role::other && !axis->values.empty() &&
           !k.axis->values.empty() && k.axis->units.empty() == axis->units.empty() &&
           !part.find_axis(k.axis->name) && k.owner != &part && same_coordinates(*k.axis, *axis);
  });
  if (twin != known.end()) return twin->axis;
  if (namesake == known.end()) return known.emplace_back(Known{axis, &part}).axis;
  if (is_horizontal(axis) || is_horizontal(namesake->axis)) {
    refuse_grid(part, *namesake->owner,
                fmt::format("{} has {} here and {} there", axis->name, describe(*axis),
                            describe(*namesake->axis)));
  }
  for (int number = 2;; ++number) {
    const std::string name = fmt::format("{}_{}", axis->name, number);
    const auto taken = find([&](const Known& k) { return k.axis->name == name; });
    if (part.find_axis(name)) continue;
    if (taken != known.end() && same_coordinates(*taken->axis, *axis)) return taken->axis;
    if (taken != known.end()) continue;
    notices.push_back(fmt::format("The axis {} of {} is another one, and is named {}.", axis->name,
                                  part.paths[0], name));
    return known.emplace_back(Known{renamed(*axis, name), &part}).axis;
  }
}

}  // namespace

void align_time_names(std::vector<Dataset>& parts) {
  std::map<std::string, std::string> names;  // of the time axis, by variable
  for (Dataset& part : parts) {
    std::map<std::string, AxisPtr> changes;
    for (const FieldPtr& variable : part.variables) {
      const AxisPtr time = variable->grid().find(Role::time);
      if (!time) continue;
      const std::string& name = names.emplace(variable->name(), time->name).first->second;
      if (changes.empty() && !part.find_axis(name)) changes[time->name] = renamed(*time, name);
    }
    replace_axes(part, changes);
  }
}

void align_grids(std::vector<Dataset>& parts, Notices& notices) {
  std::vector<Known> known;
  for (Dataset& part : parts) {
    std::map<std::string, AxisPtr> changes;
    for (const AxisPtr& axis : part.axes) {
      if (axis->role != Role::time) changes[axis->name] = counterpart(axis, part, known, notices);
    }
    replace_axes(part, changes);
  }
  std::map<std::string, AxisPtr> shared;
  for (const Known& entry : known) shared[entry.axis->name] = entry.axis;
  const Dataset* first = nullptr;
  for (Dataset& part : parts) {
    replace_axes(part, shared);
    for (const AxisPtr& axis : part.axes) {
      if (axis->role == Role::time && shared.contains(axis->name)) {
        refuse(part.paths[0],
               fmt::format("its {} is a time, and another file's isn't", axis->name));
      }
    }
    if (std::none_of(part.axes.begin(), part.axes.end(), is_horizontal)) continue;
    if (first == nullptr) {
      first = &part;
      continue;
    }
    // Staggered grids share at least one of their horizontal axes.
    if (std::none_of(part.axes.begin(), part.axes.end(), [&](const AxisPtr& axis) {
          return is_horizontal(axis) && first->find_axis(axis->name);
        })) {
      refuse_grid(part, *first, "they have no horizontal axis in common");
    }
  }
}

}  // namespace sounder::io
