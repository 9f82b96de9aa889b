#include "core/io/writers/grid_mapping.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/metadata.h"

namespace sounder::io {
namespace {

/// A projection's name in CF and in PROJ, and CF's attributes for PROJ's parameters.
struct Method {
  std::string_view cf;
  std::string_view proj;
  std::string_view lon_0;
  bool has_lat_0;
  std::string_view k;
  /// PROJ's parameter for the first `standard_parallel`.
  std::string_view parallel;
};

constexpr std::string_view kMeridian = "longitude_of_central_meridian";
constexpr std::string_view kOrigin = "longitude_of_projection_origin";
constexpr std::string_view kScale = "scale_factor_at_projection_origin";

constexpr std::array<Method, 11> kMethods{{
    {"albers_conical_equal_area", "aea", kMeridian, true, "", "lat_1"},
    {"azimuthal_equidistant", "aeqd", kOrigin, true, "", ""},
    {"lambert_azimuthal_equal_area", "laea", kOrigin, true, "", ""},
    {"lambert_conformal_conic", "lcc", kMeridian, true, "", "lat_1"},
    {"lambert_cylindrical_equal_area", "cea", kMeridian, false, kScale, "lat_ts"},
    {"mercator", "merc", kOrigin, false, kScale, "lat_ts"},
    {"orthographic", "ortho", kOrigin, true, "", ""},
    {"polar_stereographic", "stere", "straight_vertical_longitude_from_pole", true, kScale,
     "lat_ts"},
    {"sinusoidal", "sinu", kOrigin, false, "", ""},
    {"stereographic", "stere", kOrigin, true, kScale, ""},
    {"transverse_mercator", "tmerc", kMeridian, true, "scale_factor_at_central_meridian", ""},
}};

std::string from_cf(const std::vector<Attribute>& mapping, double axis_unit) {
  for (const char* name : {"crs_wkt", "spatial_ref", "proj4_string", "proj4", "proj4text"}) {
    if (const auto text = trim(attribute(mapping, name)); !text.empty()) return std::string(text);
  }
  std::string proj;
  const auto add = [&](std::string_view key, std::string_view text, double scale = 1) {
    const auto value = parse_number(text);
    if (value) proj += fmt::format(" +{}={}", key, *value * scale);
    return value.has_value();
  };
  const auto value = [&](std::string_view name) { return attribute(mapping, name); };
  const std::string_view name = value("grid_mapping_name");
  const auto* method =
      std::find_if(kMethods.begin(), kMethods.end(), [&](auto& m) { return m.cf == name; });
  if (name == "latitude_longitude") {
    proj = "+proj=longlat";
  } else if (method == kMethods.end()) {
    return "";
  } else {
    proj = fmt::format("+proj={}", method->proj);
    // Files mix these names up, and a silent 0 would misplace them.
    if (!add("lon_0", value(method->lon_0)) && !add("lon_0", value(kMeridian)) &&
        !add("lon_0", value(kOrigin))) {
      return "";
    }
    add("lat_0", value("latitude_of_projection_origin"));
    if (!method->k.empty()) add("k_0", value(method->k));
    const std::vector<std::string_view> parallels = split(value("standard_parallel"), ',');
    if (!method->parallel.empty() && !parallels.empty()) add(method->parallel, parallels.front());
    if (method->parallel == "lat_1" && !parallels.empty()) add("lat_2", parallels.back());
    add("x_0", value("false_easting"), axis_unit);
    add("y_0", value("false_northing"), axis_unit);
  }
  if (add("a", value("semi_major_axis"))) {
    if (!add("b", value("semi_minor_axis")) && parse_number(value("inverse_flattening")) > 0) {
      add("rf", value("inverse_flattening"));
    }
  } else if (!add("R", value("earth_radius")) &&
             !add("R", value("spherical_earth_radius_meters"))) {
    proj += " +datum=WGS84";
  }
  if (parse_number(value("longitude_of_prime_meridian")) != 0)
    add("pm", value("longitude_of_prime_meridian"));
  return proj;
}

/// The two kinds of `map info` that say everything by themselves.
std::string from_map_info(std::string_view map_info) {
  std::vector<std::string> items;
  for (const std::string_view item : split(map_info, ',')) {
    if (item.find('=') == std::string_view::npos) {
      items.push_back(squeeze(item));
    } else if (squeeze(item).starts_with("units") &&
               !is_one_of(squeeze(item), "unitsmeters unitsdegrees")) {
      return "";
    }
  }
  if (items.size() < 8) return "";
  const std::string_view datum = items.back() == "wgs84"              ? "WGS84"
                                 : items.back() == "northamerica1983" ? "NAD83"
                                 : items.back() == "northamerica1927" ? "NAD27"
                                                                      : "";
  if (datum.empty()) return "";
  if (items[0].starts_with("geographic")) {
    return datum == "WGS84" ? "EPSG:4326" : fmt::format("+proj=longlat +datum={}", datum);
  }
  const Index zone = parse_integer(items[7]).value_or(0);
  if (items[0] != "utm" || items.size() != 10 || zone < 1 || zone > 60) return "";
  const bool south = items[8].starts_with('s');
  if (datum == "WGS84") return fmt::format("EPSG:{}", (south ? 32700 : 32600) + zone);
  return fmt::format("+proj=utm +zone={}{} +datum={}", zone, south ? " +south" : "", datum);
}

std::vector<Attribute> cf_projection(std::string proj, double unit) {
  if (proj_parameter(proj, "proj") == "utm") {
    const double zone = parse_number(proj_parameter(proj, "zone").value_or("")).value_or(0);
    proj = fmt::format("+proj=tmerc +lon_0={} +k=0.9996 +x_0=500000 +y_0={}", 6 * zone - 183,
                       proj_parameter(proj, "south") ? 1e7 : 0);
  }
  const auto number = [&](std::string_view key) {
    return parse_number(proj_parameter(proj, key).value_or(""));
  };
  const bool polar = std::abs(number("lat_0").value_or(0)) == 90;
  const auto* method = std::find_if(kMethods.begin(), kMethods.end(), [&](const Method& m) {
    return m.proj == proj_parameter(proj, "proj") && (polar || m.cf != "polar_stereographic");
  });
  const double scale = number("k").value_or(number("k_0").value_or(1));
  if (method == kMethods.end() || (method->k.empty() && scale != 1)) return {};

  std::vector<Attribute> mapping{{"grid_mapping_name", std::string(method->cf)}};
  const auto add = [&](std::string_view name, double value) {
    mapping.push_back({std::string(name), fmt::format("{}", value)});
  };
  add(method->lon_0, number("lon_0").value_or(0));
  if (method->has_lat_0) add("latitude_of_projection_origin", number("lat_0").value_or(0));
  if (const auto parallel = number(method->parallel)) {
    add("standard_parallel", *parallel);
    if (const auto second = number("lat_2")) mapping.back().value += fmt::format(", {}", *second);
  } else if (!method->k.empty()) {
    add(method->k, scale);
  }
  add("false_easting", number("x_0").value_or(0) / unit);
  add("false_northing", number("y_0").value_or(0) / unit);
  return mapping;
}

}  // namespace

const Georeference* inherited_georeference(const Output& output) {
  if (!output.source) return nullptr;
  for (const Role role : {Role::x, Role::y}) {
    const AxisPtr axis = output.info.grid.find(role);
    const AxisPtr original = axis ? output.source->find_axis(axis->name) : nullptr;
    if (!original || original->size != axis->size || original->values != axis->values)
      return nullptr;
  }
  return &output.source->georeference;
}

std::string crs_definition(const Georeference& georeference, double axis_unit) {
  if (!georeference.wkt.empty()) return georeference.wkt;
  if (!georeference.grid_mapping.empty()) return from_cf(georeference.grid_mapping, axis_unit);
  return from_map_info(georeference.map_info);
}

std::vector<Attribute> cf_grid_mapping(const CrsInfo& crs) {
  if (proj_parameter(crs.proj, "pm")) return {};
  std::vector<Attribute> mapping{{"grid_mapping_name", "latitude_longitude"}};
  if (!crs.is_geographic) mapping = cf_projection(crs.proj, crs.unit);
  if (mapping.empty()) return {};
  const bool sphere = crs.inverse_flattening == 0;
  mapping.push_back(
      {sphere ? "earth_radius" : "semi_major_axis", fmt::format("{}", crs.semi_major_axis)});
  if (!sphere) mapping.push_back({"inverse_flattening", fmt::format("{}", crs.inverse_flattening)});
  return mapping;
}

std::optional<std::string_view> proj_parameter(std::string_view proj, std::string_view key) {
  for (const std::string_view word : split(proj, ' ')) {
    const std::vector<std::string_view> pair = split(word, '=');
    if (word.starts_with('+') && pair[0].substr(1) == key) return pair.size() > 1 ? pair[1] : "";
  }
  return std::nullopt;
}

}  // namespace sounder::io
