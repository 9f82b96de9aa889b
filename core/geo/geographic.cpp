#include "core/geo/geographic.h"

#include <fmt/core.h>

#include <array>
#include <bitset>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/broadcast.h"
#include "core/geo/axis_cells.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

/// `name` is "longitude" or "latitude", and `direction` "east" or "north".
bool holds_degrees(const Axis& axis, std::string_view name, std::string_view direction) {
  if (axis.values.empty()) return false;
  const std::string_view standard_name = attribute_value(axis.attributes, "standard_name");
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

bool has_places(const Geometry& geometry, const Axis& x, const Axis& y) {
  const auto varies_along = [&](const Axis& axis) {
    return geometry.longitude->grid().position(axis.name) ||
           geometry.latitude->grid().position(axis.name);
  };
  return geometry.longitude && geometry.latitude && varies_along(x) && varies_along(y);
}

AxisPtr as_axis(const Field& coordinate, const AxisPtr& along) {
  const Grid line{{along}};
  return std::make_shared<Axis>(Axis{.name = along->name,
                                     .size = along->size,
                                     .values = read_broadcast(coordinate, line, line.whole())});
}

GeoRange axes_range(const Footprint& print) {
  std::vector<AxisCell> columns = longitude_cells(*print.longitude);
  const std::vector<AxisCell> rows = latitude_cells(*print.latitude);
  if (columns.empty() || rows.empty()) return {-180, 180, -90, 90};
  close_seam(columns);
  const double west = columns.front().low;
  return {west, std::min(columns.back().high, west + 360), rows.front().low, rows.back().high};
}

/// To about a degree, from some of the rows.
GeoRange sampled_range(const Geometry& geometry, const Footprint& print) {
  GeoRange stored{INFINITY, -INFINITY, INFINITY, -INFINITY};
  std::bitset<360> meridians;
  const Index rows = std::min<Index>(print.ny(), 48);
  for (Index n = 0; n < rows; ++n) {
    const Box row{{n * (print.ny() - 1) / std::max<Index>(rows - 1, 1), 1}, {0, print.nx()}};
    const auto lon = read_broadcast(*geometry.longitude, print.plane, row);
    const auto lat = read_broadcast(*geometry.latitude, print.plane, row);
    for (Index i = 0; i < print.nx(); ++i) {
      if (to_vector({lon[i], lat[i]}).is_missing()) continue;
      stored = {std::min(stored.west, lon[i]), std::max(stored.east, lon[i]),
                std::min(stored.south, lat[i]), std::max(stored.north, lat[i])};
      meridians.set(static_cast<std::size_t>(wrap_longitude(lon[i], 0)) % 360);
    }
  }
  if (meridians.none()) return {-180, 180, -90, 90};
  int widest = 0;
  int after_widest = 0;
  for (int degree = 0, gap = 0; degree < 720; ++degree) {
    gap = meridians[degree % 360] ? 0 : gap + 1;
    if (gap > widest) {
      widest = gap;
      after_widest = degree + 1;
    }
  }
  if (widest <= 20) {
    const double middle = 20 * std::round((stored.west + stored.east) / 40);
    return {middle - 180, middle + 180, stored.south, stored.north};
  }
  const double west = wrap_longitude(after_widest, std::floor(stored.west));
  return {west, west + 360 - widest, stored.south, stored.north};
}

Projection default_kind(const GeoRange& range) {
  const bool circumpolar = range.east - range.west >= 270;
  const auto is_cap = [&](double rim, double top) {
    return rim >= 25 && (top >= 80 || circumpolar);
  };
  if (is_cap(range.south, range.north)) return Projection::north_polar;
  if (is_cap(-range.north, -range.south)) return Projection::south_polar;
  return Projection::plate_carree;
}

}  // namespace

std::string_view attribute_value(const std::vector<Attribute>& attributes, std::string_view name) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return attribute.value;
  }
  return {};
}

bool is_longitude(const Axis& axis) { return holds_degrees(axis, "longitude", "east"); }

bool is_latitude(const Axis& axis) {
  // Some files mislabel metres or indices. The margin is for rounding, and for halo rows.
  const auto impossible = [](double value) { return std::abs(value) > 95; };
  return holds_degrees(axis, "latitude", "north") &&
         std::none_of(axis.values.begin(), axis.values.end(), impossible);
}

bool is_geographic(const FieldInfo& info) {
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  return x && y && (has_places(info.geometry, *x, *y) || (is_longitude(*x) && is_latitude(*y)));
}

Footprint footprint(const FieldInfo& info) {
  if (!is_geographic(info)) {
    throw DataError(fmt::format("{} has no longitudes and latitudes", info.name));
  }
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  const Geometry& geometry = info.geometry;
  if (!has_places(geometry, *x, *y)) return {{{y, x}}, x, y};
  if (geometry.longitude->grid().position(y->name) || geometry.latitude->grid().position(x->name)) {
    return {{{y, x}}};
  }
  return {{{y, x}}, as_axis(*geometry.longitude, x), as_axis(*geometry.latitude, y)};
}

MapProjection default_projection(const FieldInfo& info, std::optional<Projection> kind) {
  const Footprint print = footprint(info);
  const GeoRange range = print.longitude ? axes_range(print) : sampled_range(info.geometry, print);
  MapProjection map{kind.value_or(default_kind(range)), (range.west + range.east) / 2};
  if (map.is_polar() && range.east - range.west >= 270) map.central_longitude = 0;
  return map;
}

}  // namespace sounder
