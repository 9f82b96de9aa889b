#include "core/io/cf/grid_mapping.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/units.h"
#include "core/geo/degrees.h"
#include "core/geo/map_placement.h"
#include "core/geo/sphere.h"
#include "core/io/cf/mapping_table.h"
#include "core/io/encoding.h"
#include "core/io/image_plane.h"

namespace sounder::cf {
namespace {

/// The definitions that a mapping gives as text, the most complete kind first.
std::vector<std::string> stated_systems(const std::vector<Attribute>& mapping) {
  std::vector<std::string> texts;
  for (const std::string_view key : {"crswkt", "spatialref", "esripestring", "proj4string", "proj4",
                                     "proj4text", "proj4params", "projstring", "epsgcode"}) {
    for (const auto& [name, value] : mapping) {
      const std::string text(trim(value));
      if (io::lower_alnum(name) != key || text.empty()) continue;
      texts.push_back(parse_integer(text) ? "EPSG:" + text : text);
    }
  }
  return texts;
}

/// The size in radians of a unit of a satellite's scanning angles; none if it is no angle.
std::optional<double> scan_angle_unit(std::string_view units) {
  const std::string word = io::lower_alnum(units);
  if (word.starts_with("microrad") || word == "urad" || units.starts_with("µrad")) return 1e-6;
  if (word.starts_with("rad")) return 1;
  return word.starts_with("deg") ? std::optional(kDegree) : std::nullopt;
}

/// The length on the map of an axis's unit, in metres; `height` is the satellite's, or 0.
std::optional<double> map_length(const Axis& axis, double height) {
  const std::optional<double> angle = height > 0 ? scan_angle_unit(axis.units) : std::nullopt;
  return angle ? std::optional(*angle * height) : in_metres(axis.units);
}

double view_height(const CrsInfo& crs) {
  return parse_number(proj_parameter(crs.proj, "h").value_or("")).value_or(0);
}

std::string_view named_datum(const std::vector<Attribute>& mapping) {
  for (const char* key : {"horizontal_datum_name", "geographic_crs_name"}) {
    const std::string_view name = attribute(mapping, key);
    if (!name.empty() && attribute(mapping, "towgs84").empty() &&
        !io::is_one_of(io::lower_alnum(name), "unknown undefined wgs84 wgs1984 dwgs1984")) {
      return name;
    }
  }
  return "";
}

/// Throws DataError.
std::string system_from_attributes(const std::vector<Attribute>& mapping, const Axis& x) {
  const double height = parse_number(attribute(mapping, "perspective_point_height")).value_or(0);
  std::string plain = proj_string_of(mapping, map_length(x, height).value_or(1));
  const std::string_view datum = named_datum(mapping);
  if (datum.empty()) return plain;
  const std::string named = on_datum(plain, std::string(datum));
  const auto with = find_crs(named);
  const auto without = find_crs(plain);
  const bool agrees =
      with && without &&
      (proj_parameter(plain, "datum") ||
       std::abs(with->info().semi_major_axis - without->info().semi_major_axis) < 1);
  return agrees ? named : plain;
}

/// Whether a mapping says no more than longitude and latitude axes do, as most do. PROJ is then
/// not loaded.
bool adds_nothing_to_degrees(const std::vector<Attribute>& mapping) {
  if (const auto stated = stated_systems(mapping); !stated.empty()) return names_wgs84(stated[0]);
  return attribute(mapping, "grid_mapping_name") == "latitude_longitude" &&
         attribute(mapping, "towgs84").empty() && named_datum(mapping).empty() &&
         parse_number(attribute(mapping, "longitude_of_prime_meridian")).value_or(0) == 0;
}

bool counts_pixels(const Axis& axis) {
  if (!axis.units.empty() || !attribute(axis.attributes, "standard_name").empty())
    return axis.values.empty();
  for (Index i = 0; i < axis.size; ++i) {
    if (axis.value(i) != std::floor(axis.value(0)) + static_cast<double>(i)) return false;
  }
  return true;
}

/// Throws DataError.
io::Transform axes_to_map(const CrsInfo& crs, const std::vector<Attribute>& mapping, const Axis& x,
                          const Axis& y) {
  if (crs.is_projected && counts_pixels(x) && counts_pixels(y)) {
    // GDAL's attribute, which counts from the outer corner of the file's first pixel.
    const std::vector<std::string_view> words = io::words(attribute(mapping, "GeoTransform"));
    io::Transform t{};
    for (std::size_t n = 0; n < words.size() && n < t.size(); ++n)
      t[n] = parse_number(words[n]).value_or(NAN);
    if (!io::is_usable(t)) throw DataError("x and y have no coordinates");
    return io::compose(t, {0.5 - x.value(0), 1, 0, 0.5 - y.value(0), 0, 1});
  }
  const auto scale = [&](const Axis& axis) {
    if (axis.values.empty()) throw DataError(axis.name + " has no coordinates");
    if (axis.units.empty() || axis.units == "1") {
      // The whole Earth is a third of a radian wide to a geostationary satellite.
      const bool scans =
          view_height(crs) > 0 && std::abs(axis.values.front()) + std::abs(axis.values.back()) < 1;
      return scans ? view_height(crs) / crs.unit : 1.0;
    }
    const std::optional<double> angle = scan_angle_unit(axis.units);
    const std::optional<double> unit = crs.is_projected ? map_length(axis, view_height(crs))
                                       : angle          ? std::optional(*angle / kDegree)
                                                        : std::nullopt;
    if (unit) return io::unit_ratio(*unit, crs.unit);
    // Any spelling of the system's own unit will do, such as "US survey foot".
    if (crs.is_projected && !angle) return 1.0;
    throw DataError(fmt::format("{} is in {}", axis.name, axis.units));
  };
  return {0, scale(x), 0, 0, 0, scale(y)};
}

/// Throws DataError.
void place_by_mapping(FieldInfo& info, const std::vector<Attribute>& mapping, const AxisPtr& x,
                      const AxisPtr& y) {
  const std::vector<std::string> stated = stated_systems(mapping);
  const auto understood = std::ranges::find_if(
      stated, [](const std::string& text) { return find_crs(text) != nullptr; });
  MapPlacement placement{
      understood != stated.end() ? *understood : system_from_attributes(mapping, *x), x->name,
      y->name};
  const auto crs = find_crs(placement.crs);
  if (!crs) throw DataError("PROJ refuses its parameters");
  const bool has_degrees = is_longitude(*x) && is_latitude(*y);
  // A mapping is often left over after the data were put on longitudes and latitudes.
  if (has_degrees && crs->info().is_projected) return;
  if (crs->info().is_on_earth()) placement.transform = axes_to_map(crs->info(), mapping, *x, *y);
  placement.gives_positions =
      crs->info().is_on_earth() && !info.geometry.longitude &&
      !(has_degrees && counts_wgs84_degrees(*crs, x->value(x->size / 2), y->value(y->size / 2)));
  Grid plane = info.grid;
  std::erase_if(plane.axes, [&](const AxisPtr& axis) { return axis != x && axis != y; });
  if (placement.gives_positions) return place_on_map(info.geometry, plane, std::move(placement));
  info.geometry.projection = std::make_shared<const MapPlacement>(std::move(placement));
}

}  // namespace

void apply_grid_mapping(FieldInfo& info, const std::vector<Attribute>& mapping,
                        io::Notices& notices) {
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  if (mapping.empty() || !x || !y || x->size == 0 || y->size == 0) return;
  try {
    if (!adds_nothing_to_degrees(mapping)) return place_by_mapping(info, mapping, x, y);
    if (!is_longitude(*x) || !is_latitude(*y)) {
      if (!info.geometry.longitude) place_by_mapping(info, mapping, x, y);
      return;
    }
    // The axes are already degrees, so the projection is kept only to be written to output files.
    const std::vector<std::string> stated = stated_systems(mapping);
    info.geometry.projection = std::make_shared<const MapPlacement>(
        MapPlacement{.crs = stated.empty() ? proj_string_of(mapping, 1) : stated[0],
                     .x_axis = x->name,
                     .y_axis = y->name,
                     .gives_positions = false});
  } catch (const DataError& error) {
    if (!info.geometry.longitude)
      notices.push_back(fmt::format("The grid mapping isn't used: {}.", error.what()));
  }
}

std::vector<Attribute> grid_mapping_of(const std::string& crs, double scale) {
  const auto system = find_crs(crs);
  if (!system) return {};
  const CrsInfo& info = system->info();
  const double unit = scale * info.unit;
  const bool scans = info.is_projected && scale != 1 && unit != 1000 && view_height(info) > 0;
  // Readers differ on the unit of a false easting, unless it is the metre or the kilometre.
  const bool is_plain = unit == 1 || (info.is_projected && unit == 1000) || scans;
  std::vector<Attribute> mapping = is_plain ? mapping_of(info, unit) : std::vector<Attribute>();
  // GDAL takes the axes to be in the unit of the well-known text, which has none for a scan.
  if (scans && !mapping.empty()) return mapping;
  mapping.push_back(
      {"crs_wkt", scale != 1 && info.is_projected ? in_length_unit(crs, unit) : info.wkt});
  return mapping;
}

}  // namespace sounder::cf
