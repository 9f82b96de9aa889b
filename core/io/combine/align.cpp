#include "core/io/combine/align.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/io/edit.h"
#include "core/io/netcdf/roles.h"
#include "core/io/raw/input_file.h"

namespace sounder::io {
namespace {

bool is_horizontal(const AxisPtr& axis) { return axis->role == Role::x || axis->role == Role::y; }

AxisPtr renamed(const Axis& old, std::string name) {
  Axis axis = old;
  axis.name = std::move(name);
  return std::make_shared<const Axis>(std::move(axis));
}

/// Equal but for being stored as floats in one file and doubles in the other.
bool same_coordinates(const Axis& a, const Axis& b) {
  if (a.size != b.size) return false;
  if (a.values.empty() && b.values.empty())
    return a.size == 1 || a.labels.empty() || b.labels.empty() || a.labels == b.labels;
  // A grid file often has the dimensions of its model's output, without their coordinates.
  if (a.values.empty() || b.values.empty()) return a.points_down == b.points_down;
  const bool single = a.precision == Precision::f32 || b.precision == Precision::f32;
  const double step = a.size > 1 ? std::abs(a.values[1] - a.values[0]) : 0;
  return std::equal(a.values.begin(), a.values.end(), b.values.begin(), [&](double u, double v) {
    return std::abs(u - v) <= 1e-3 * step + (single ? 2e-7 : 1e-12) * std::abs(u);
  });
}

std::string describe(const Axis& axis) {
  if (axis.values.empty()) return fmt::format("{} indices", axis.size);
  return fmt::format("{} values from {:.9g} to {:.9g}", axis.size, axis.values.front(),
                     axis.values.back());
}

[[noreturn]] void refuse_grid(const Dataset& part, const Dataset& other,
                              const std::string& reason) {
  refuse(part.paths[0], fmt::format("not on the same grid as {}: {}", other.paths[0], reason));
}

/// Swaths and rotated images may have equal axes and still lie in different places.
void check_same_place(const Dataset& part, const Dataset& first) {
  const auto& own = part.georeference.transform;
  const auto& other = first.georeference.transform;
  if (own && other) {
    const double pixel = std::hypot((*own)[1], (*own)[4]);
    const auto close = [&](double a, double b) { return std::abs(a - b) <= 1e-3 * pixel; };
    if (!std::equal(own->begin(), own->end(), other->begin(), close))
      refuse_grid(part, first, "they lie in different places");
  }
  for (const FieldPtr& field : part.auxiliary) {
    const FieldInfo& info = field->info();
    const FieldPtr twin = first.find(info.name);
    const bool position = netcdf::is_longitude(info.name, info.attributes) ||
                          netcdf::is_latitude(info.name, info.attributes);
    if (!position || !twin || twin->grid().axes != info.grid.axes || info.grid.find(Role::time) ||
        cell_count(info.grid.whole()) == 0) {
      continue;
    }
    Box middle;
    for (const AxisPtr& axis : info.grid.axes) middle.push_back({axis->size / 2, 1});
    const double difference = read_values(*field, middle)[0] - read_values(*twin, middle)[0];
    if (std::abs(std::remainder(difference, 360)) > 1e-4)
      refuse_grid(part, first, fmt::format("their {} differs", info.name));
  }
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
    if (namesake->axis->values.empty() && !axis->values.empty()) namesake->axis = axis;
    return namesake->axis;
  }
  const auto twin = find([&](const Known& k) {
    return k.axis->role == axis->role && axis->role != Role::other && !axis->values.empty() &&
           !k.axis->values.empty() && k.axis->units == axis->units &&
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
    check_same_place(part, *first);
  }
}

}  // namespace sounder::io
