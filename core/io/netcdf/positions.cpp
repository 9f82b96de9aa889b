#include "core/io/netcdf/positions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/text.h"
#include "core/io/cell_bounds.h"
#include "core/io/fields.h"
#include "core/io/netcdf/roles.h"

namespace sounder::netcdf {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

bool holds_longitudes(const Field& field) {
  return netcdf::is_longitude(field.name(), field.info().attributes);
}
bool holds_latitudes(const Field& field) {
  return netcdf::is_latitude(field.name(), field.info().attributes);
}

/// What is left of a name without the longest of `words` in it: "t" of TLONG and TLAT, "_u" of
/// lon_u and lat_u. None if it has none of them.
std::optional<std::string> without(const std::string& name,
                                   std::initializer_list<std::string_view> words) {
  std::string rest = to_lower(name);
  for (const std::string_view word : words) {
    if (const auto at = rest.rfind(word); at != std::string::npos)
      return rest.erase(at, word.size());
  }
  return std::nullopt;
}

std::string_view group_of(std::string_view name) { return name.substr(0, name.rfind('/') + 1); }

}  // namespace

Positions::Positions(const Dataset& dataset, const FieldIndex& fields, io::Notices& notices)
    : dataset_(dataset), fields_(fields), notices_(notices) {
  std::map<std::string, Pair> by_rest;
  for (const auto* list : {&dataset.auxiliary, &dataset.variables}) {
    for (const FieldPtr& field : *list) {
      const auto east = without(field->name(), {"longitude", "long", "lon"});
      const auto north = without(field->name(), {"latitude", "lat"});
      if (east && holds_longitudes(*field)) by_rest[*east].first = field;
      if (north && holds_latitudes(*field)) by_rest[*north].second = field;
    }
  }
  for (const auto& [rest, pair] : by_rest) {
    if (pair.first && pair.second && pair.first->grid().rank() > 0 &&
        pair.first->grid().axes == pair.second->grid().axes) {
      pairs_.push_back(pair);
    }
  }
}

Positions::Pair Positions::named(const FieldInfo& info) const {
  Pair pair;
  for (const std::string_view word : io::words(io::attribute(info.attributes, "coordinates"))) {
    const FieldPtr field = fields_.resolve(word, info.name);
    if (!field || field->grid().rank() == 0 || !io::lies_within(field->grid(), info.grid)) continue;
    if (!pair.first && holds_longitudes(*field)) pair.first = field;
    if (!pair.second && holds_latitudes(*field)) pair.second = field;
  }
  return pair.first && pair.second ? pair : Pair();
}

Positions::Pair Positions::implied(const FieldInfo& info) const {
  std::vector<Pair> fitting;
  for (const Pair& pair : pairs_) {
    if (io::lies_within(pair.first->grid(), info.grid)) fitting.push_back(pair);
  }
  const auto elsewhere = [&](const Pair& pair) {
    return group_of(pair.first->name()) != group_of(info.name);
  };
  if (!std::all_of(fitting.begin(), fitting.end(), elsewhere)) std::erase_if(fitting, elsewhere);
  if (fitting.empty()) return {};
  if (fitting.size() > 1 && !netcdf::is_longitude(info.name, info.attributes) &&
      !netcdf::is_latitude(info.name, info.attributes)) {
    notices_.push_back(
        fmt::format("Variables that don't name their coordinates are placed by {} and {}.",
                    fitting[0].first->name(), fitting[0].second->name()));
  }
  return fitting[0];
}

Positions::Pair Positions::rotated(const FieldInfo& info) {
  const std::vector<Attribute>& mapping = dataset_.georeference.grid_mapping;
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  if (io::attribute(mapping, "grid_mapping_name") != "rotated_latitude_longitude" || !x || !y ||
      x->values.empty() || y->values.empty() ||
      (x->units == "degrees_east" && io::attribute(info.attributes, "grid_mapping").empty())) {
    return {};
  }
  const auto angle = [&](std::string_view key) {
    return parse_number(io::attribute(mapping, key));
  };
  const std::optional<double> pole_north = angle("grid_north_pole_latitude");
  const std::optional<double> pole_east = angle("grid_north_pole_longitude");
  if (!pole_north || !pole_east) {
    notices_.emplace_back(
        "The grid mapping doesn't say where its pole is; rotated coordinates are shown.");
    return {};
  }
  Pair& pair = rotated_[x->name + "\n" + y->name];
  if (pair.first) return pair;

  // A point's direction from the Earth's centre, in a frame whose first axis is on the equator
  // opposite the rotated pole.
  const auto direction =
      [sine = std::sin(*pole_north * kDegree), cosine = std::cos(*pole_north * kDegree),
       turn = angle("north_pole_grid_longitude").value_or(0)](std::span<const double> at) {
        const double east = (at[0] - turn) * kDegree;
        const double north = at[1] * kDegree;
        const double forward = std::cos(north) * std::cos(east);
        return std::array{sine * forward - cosine * std::sin(north),
                          std::cos(north) * std::sin(east),
                          cosine * forward + sine * std::sin(north)};
      };
  Grid plane = info.grid;
  std::erase_if(plane.axes, [&](const AxisPtr& axis) { return axis != x && axis != y; });
  const std::vector inputs{coordinate_field(x), coordinate_field(y)};
  pair.first =
      io::computed({"longitude", plane, Precision::f64, "longitude", "degrees_east"}, inputs,
                   [direction, start = *pole_east + 180](std::span<const double> at) {
                     const auto v = direction(at);
                     return std::remainder(start + std::atan2(v[1], v[0]) / kDegree, 360);
                   });
  pair.second = io::computed({"latitude", plane, Precision::f64, "latitude", "degrees_north"},
                             inputs, [direction](std::span<const double> at) {
                               const auto v = direction(at);
                               return std::atan2(v[2], std::hypot(v[0], v[1])) / kDegree;
                             });
  return pair;
}

FieldPtr Positions::in_degrees(const FieldPtr& field) {
  if (!field || !io::is_radians(field->info().units)) return field;
  FieldPtr& degrees = converted_[field];
  if (!degrees) {
    FieldInfo info = field->info();
    // The attribute keeps the stored units, by which `io::cell_bounds` converts the corners.
    info.units = holds_longitudes(*field) ? "degrees_east" : "degrees_north";
    degrees = io::computed(std::move(info), {field},
                           [](std::span<const double> at) { return at[0] / kDegree; });
  }
  return degrees;
}

void Positions::locate(FieldInfo& info) {
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  const bool geographic = x && y && x->units == "degrees_east" && y->units == "degrees_north";
  Pair pair = named(info);
  // Some models give nominal longitudes and latitudes as axes, and the true ones in 2-D.
  if (geographic && pair.first && pair.first->grid().rank() < 2) pair = {};
  if (!pair.first && !geographic) pair = implied(info);
  if (!pair.first) pair = rotated(info);
  info.geometry.longitude = in_degrees(pair.first);
  info.geometry.latitude = in_degrees(pair.second);
}

}  // namespace sounder::netcdf
