#include "core/io/cf/points.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/data/units.h"
#include "core/geo/sphere.h"
#include "core/io/cf/names.h"
#include "core/io/cf/roles.h"
#include "core/io/edit.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"
#include "core/io/time/time_axis.h"

namespace sounder::cf {
namespace {

/// The depth in metres, by Fofonoff and Millard (1983).
double depth_at_pressure(double dbar, double latitude) {
  const double sine = std::sin((std::isnan(latitude) ? 45 : latitude) * kDegree);
  const double x = sine * sine;
  const double gravity = 9.780318 * (1 + (5.2788e-3 + 2.36e-5 * x) * x) + 1.092e-6 * dbar;
  return (((-1.82e-15 * dbar + 2.279e-10) * dbar - 2.2512e-5) * dbar + 9.72659) * dbar / gravity;
}

/// The fields that may place the points of one field.
class Candidates {
 public:
  Candidates(const Dataset& dataset, const FieldInfo& info)
      : info_(info), has_features_(holds_features(dataset)) {
    for (const auto* list : {&dataset.variables, &dataset.auxiliary}) {
      for (const FieldPtr& field : *list) {
        if (io::lies_within(field->grid(), info.grid)) fields_.push_back(field);
      }
    }
    for (const AxisPtr& axis : info.grid.axes) {
      if (axis->values.empty()) continue;
      const FieldPtr coordinate = coordinate_field(axis);
      FieldInfo described = coordinate->info();
      described.attributes = axis->attributes;
      fields_.push_back(io::redescribed(coordinate, std::move(described)));
    }
  }

  /// The candidate with the greatest positive merit. Fields that the `coordinates` attribute names
  /// are preferred. Unless `unnamed_too`, others count only in a file of features, since a mesh's
  /// "depth" is that of its sea floor.
  FieldPtr best(const std::function<int(const FieldInfo&)>& merit, bool unnamed_too = false) const {
    const auto named = io::words(attribute(info_.attributes, "coordinates"));
    FieldPtr found;
    int most = 0;
    for (const FieldPtr& field : fields_) {
      const bool is_named = std::ranges::any_of(named, [&](std::string_view word) {
        return bare_name(word) == bare_name(field->name());
      });
      const int own = is_named || has_features_ || unnamed_too ? merit(field->info()) : 0;
      const int total = own == 0 ? 0 : own + (is_named ? 10 : 0);
      if (total > most) std::tie(found, most) = std::pair(field, total);
    }
    return found;
  }

 private:
  const FieldInfo& info_;
  bool has_features_;
  std::vector<FieldPtr> fields_;
};

std::string_view standard_name(const FieldInfo& info) {
  return attribute(info.attributes, "standard_name");
}

int merit_as_time(const FieldInfo& info) {
  if (!time_units(info.units, info.attributes) || standard_name(info) == "forecast_reference_time")
    return 0;
  const bool is_main = standard_name(info) == "time" || to_lower(bare_name(info.name)) == "time";
  return is_main ? 2 + static_cast<int>(std::min<std::size_t>(info.grid.rank(), 3)) : 1;
}

int merit_as_depth(const FieldInfo& info) {
  const std::string name = to_lower(bare_name(info.name));
  const bool is_stated = attribute(info.attributes, "axis") == "Z" ||
                         io::is_one_of(standard_name(info), "depth height altitude");
  const bool is_implied =
      standard_name(info).empty() && (io::is_one_of(name, "depth z alt altitude height") ||
                                      !attribute(info.attributes, "positive").empty());
  if (!(is_stated || is_implied) || !in_metres(info.units)) return 0;
  return 2 * static_cast<int>(std::min<std::size_t>(info.grid.rank(), 3)) + (is_stated ? 2 : 1);
}

int merit_as_pressure(const FieldInfo& info) {
  const bool is_stated =
      io::is_one_of(standard_name(info), "sea_water_pressure sea_water_pressure_due_to_sea_water");
  const bool is_implied = io::is_one_of(to_lower(bare_name(info.name)), "pres pressure") &&
                          io::is_one_of(to_lower(info.units), "dbar decibar decibars");
  return (is_stated || is_implied) && conversion(info.units, "dbar") ? 1 : 0;
}

FieldInfo depth_info(const Grid& grid, Precision precision) {
  return {.name = "depth",
          .grid = grid,
          .precision = precision,
          .long_name = "depth",
          .units = "m",
          .attributes = {{"standard_name", "depth"}, {"positive", "down"}}};
}

FieldPtr depth_of_points(const Candidates& candidates, const FieldInfo& info) {
  const FieldPtr level = candidates.best(merit_as_depth);
  const FieldPtr pressure = candidates.best(merit_as_pressure, true);
  // One depth for a whole profile is that of its station.
  if (level && (!pressure || pressure->grid().rank() <= level->grid().rank())) {
    const FieldInfo& own = level->info();
    const AxisPtr axis = info.grid.find(Role::z);
    const bool down =
        axis && axis->name == own.name
            ? axis->points_down
            : points_down(
                  {.name = own.name, .long_name = own.long_name, .attributes = own.attributes})
                  .value_or(false);
    const double scale = (down ? 1 : -1) * in_metres(own.units).value_or(1);
    return io::derived(fmt::format("times {}", scale), depth_info(info.grid, own.precision),
                       {level},
                       [scale](std::span<const double> at) { return at[0] * scale + 0.0; });
  }
  if (!pressure) return nullptr;
  const double scale = conversion(pressure->info().units, "dbar").value_or(Conversion()).scale;
  return io::derived(
      fmt::format("depth at pressure times {}", scale),
      depth_info(info.grid, pressure->precision()), {pressure, info.geometry.latitude},
      [scale](std::span<const double> at) { return depth_at_pressure(at[0] * scale, at[1]); });
}

}  // namespace

bool holds_features(const Dataset& dataset) {
  return io::is_one_of(io::lower_alnum(attribute(dataset.attributes, "featureType")),
                       "point timeseries profile trajectory timeseriesprofile trajectoryprofile");
}

void free_feature_axes(Dataset& dataset) {
  if (!holds_features(dataset)) return;
  std::map<std::string, AxisPtr> changed;
  for (const AxisPtr& axis : dataset.axes) {
    if (axis->role > Role::y || !axis->units.empty()) continue;
    Axis plain = *axis;
    plain.role = Role::other;
    plain.points_down = false;
    changed[axis->name] = std::make_shared<const Axis>(std::move(plain));
  }
  io::replace_axes(dataset, changed);
}

void locate_points(const Dataset& dataset, FieldInfo& info) {
  Geometry& geometry = info.geometry;
  if (info.grid.find(Role::x) || info.grid.find(Role::y) || geometry.corner_longitudes) return;
  if (!geometry.longitude && !holds_features(dataset) &&
      attribute(info.attributes, "coordinates").empty())
    return;
  const Candidates candidates(dataset, info);
  const auto position = [&](auto is_it, std::string_view word) {
    return candidates.best([&](const FieldInfo& own) {
      if (!is_it(own.name, own.attributes) || io::lower_alnum(own.units).starts_with("rad"))
        return 0;
      return standard_name(own) == word ? 2 : 1;
    });
  };
  const FieldPtr longitude = position(is_longitude, "longitude");
  const FieldPtr latitude = position(is_latitude, "latitude");
  if (longitude && latitude && (!geometry.longitude || holds_features(dataset)))
    std::tie(geometry.longitude, geometry.latitude) = std::pair(longitude, latitude);
  if (!geometry.longitude) return;
  if (!geometry.time) geometry.time = candidates.best(merit_as_time);
  if (!geometry.depth) geometry.depth = depth_of_points(candidates, info);
}

}  // namespace sounder::cf
