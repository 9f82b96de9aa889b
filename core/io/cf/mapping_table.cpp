#include "core/io/cf/mapping_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder::cf {
namespace {

/// One of PROJ's parameters, and CF's attribute for it. "lat_1" stands for "lat_2" too.
struct MappingTerm {
  std::string_view proj;
  std::string_view cf;
  bool is_required = false;
};

struct MappingRow {
  std::string_view cf;
  std::string_view proj;
  std::array<MappingTerm, 4> terms;
};

constexpr MappingTerm kCentralMeridian{"lon_0", "longitude_of_central_meridian", true};
constexpr MappingTerm kOriginEast{"lon_0", "longitude_of_projection_origin", true};
constexpr MappingTerm kPoleMeridian{"lon_0", "straight_vertical_longitude_from_pole", true};
constexpr MappingTerm kOriginNorth{"lat_0", "latitude_of_projection_origin", true};
constexpr MappingTerm kOriginOrEquator{"lat_0", kOriginNorth.cf};
constexpr MappingTerm kOriginScale{"k_0", "scale_factor_at_projection_origin"};
constexpr MappingTerm kTrueParallel{"lat_ts", "standard_parallel"};
constexpr MappingTerm kConeParallels{"lat_1", "standard_parallel", true};
constexpr MappingTerm kViewHeight{"h", "perspective_point_height", true};

constexpr std::array<MappingRow, 16> kMappingRows{{
    {"albers_conical_equal_area", "aea", {kConeParallels, kCentralMeridian, kOriginNorth}},
    {"azimuthal_equidistant", "aeqd", {kOriginEast, kOriginNorth}},
    {"geostationary", "geos", {kOriginEast, kOriginOrEquator, kViewHeight}},
    {"lambert_azimuthal_equal_area", "laea", {kOriginEast, kOriginNorth}},
    {"lambert_conformal_conic", "lcc", {kConeParallels, kCentralMeridian, kOriginNorth}},
    {"lambert_cylindrical_equal_area", "cea", {kCentralMeridian, kTrueParallel, kOriginScale}},
    {"latitude_longitude", "longlat", {}},
    {"mercator", "merc", {kOriginEast, kTrueParallel, kOriginScale}},
    {"oblique_mercator",
     "omerc",
     {{{"alpha", "azimuth_of_central_line", true},
       {"lonc", kOriginEast.cf, true},
       kOriginNorth,
       kOriginScale}}},
    {"orthographic", "ortho", {kOriginEast, kOriginNorth}},
    {"polar_stereographic", "stere", {kPoleMeridian, kOriginNorth, kTrueParallel, kOriginScale}},
    {"rotated_latitude_longitude",
     "ob_tran",
     {{{"o_lat_p", "grid_north_pole_latitude", true},
       {"lon_0", "grid_north_pole_longitude", true},
       {"o_lon_p", "north_pole_grid_longitude"}}}},
    {"sinusoidal", "sinu", {kOriginEast}},
    {"stereographic", "stere", {kOriginEast, kOriginNorth, kOriginScale}},
    {"transverse_mercator",
     "tmerc",
     {{kCentralMeridian, kOriginOrEquator, {"k_0", "scale_factor_at_central_meridian"}}}},
    {"vertical_perspective", "nsper", {kOriginEast, kOriginNorth, kViewHeight}},
}};

using Parameters = std::map<std::string, double, std::less<>>;

std::vector<double> mapping_numbers(const std::vector<Attribute>& mapping, std::string_view name) {
  std::vector<double> numbers;
  for (const std::string_view word : io::words(attribute(mapping, name))) {
    numbers.push_back(parse_number(word).value_or(NAN));
    if (!std::isfinite(numbers.back())) throw DataError(fmt::format("its {} is no number", name));
  }
  return numbers;
}

/// Files mix up the names of the central meridian, and of the scale.
std::vector<double> term_values(const std::vector<Attribute>& mapping, const MappingTerm& term) {
  std::vector<std::string_view> names{term.cf};
  if (term.cf.starts_with("longitude") || term.cf == kPoleMeridian.cf)
    names = {term.cf, kCentralMeridian.cf, kOriginEast.cf, kPoleMeridian.cf};
  else if (term.proj == "k_0")
    names = {term.cf, kOriginScale.cf, "scale_factor"};
  for (const std::string_view name : names) {
    if (auto numbers = mapping_numbers(mapping, name); !numbers.empty()) return numbers;
  }
  return {};
}

std::string earth_of(const std::vector<Attribute>& mapping) {
  const auto number = [&](std::string_view name) {
    const std::vector<double> numbers = mapping_numbers(mapping, name);
    return numbers.empty() ? 0 : numbers[0];
  };
  // Some files give kilometres.
  const auto length = [&](std::string_view name) {
    return number(name) * (number(name) < 10'000 && number(name) > 6000 ? 1000 : 1);
  };
  const double major = length("semi_major_axis");
  const double flattening = number("inverse_flattening");
  const double minor = length("semi_minor_axis");
  const double radius = std::max(length("earth_radius"), length("spherical_earth_radius_meters"));
  const std::vector<double> shift = mapping_numbers(mapping, "towgs84");
  std::string text = major > 0 && flattening > 1 ? fmt::format(" +a={} +rf={}", major, flattening)
                     : major > 0 && minor > 0    ? fmt::format(" +a={} +b={}", major, minor)
                     : major > 0 || radius > 0   ? fmt::format(" +R={}", major > 0 ? major : radius)
                     : shift.empty()             ? " +datum=WGS84"
                                                 : " +ellps=WGS84";
  if (!shift.empty())
    text += fmt::format(" +towgs84={}{}", fmt::join(shift, ","), shift.size() == 6 ? ",0" : "");
  if (const double meridian = number("longitude_of_prime_meridian"); meridian != 0)
    text += fmt::format(" +pm={}", meridian);
  return text;
}

/// Fills in what the other parameters imply.
void complete(const MappingRow& row, const std::vector<Attribute>& mapping, Parameters& own) {
  if (row.cf == "polar_stereographic" && (own.contains("lat_0") || own.contains("lat_ts"))) {
    own["lat_0"] = std::copysign(90, own.contains("lat_0") ? own["lat_0"] : own["lat_ts"]);
    if (own.contains("lat_ts")) own["lat_ts"] = std::copysign(own["lat_ts"], own["lat_0"]);
  }
  if (own.contains("lat_ts") && own["lat_ts"] != 0) own.erase("k_0");
  if (own.contains("k_0") && row.cf != "polar_stereographic") own.erase("lat_ts");
  if (row.proj == "ob_tran" && own.contains("lon_0")) own["lon_0"] += 180;
  if (row.proj != "lcc") return;
  // GDAL writes a cone that touches the globe as its origin and a scale.
  if (const auto scale = term_values(mapping, kOriginScale);
      !scale.empty() && own.contains("lat_0") &&
      own.try_emplace("lat_1", own["lat_0"]).first->second == own["lat_0"]) {
    own["k_0"] = scale[0];
  }
  if (own.contains("lat_1") && (!own.contains("lat_2") || own["lat_2"] == own["lat_1"]))
    own.try_emplace("lat_0", own["lat_1"]);
}

/// The numbers of a PROJ string, with UTM spelt out. Nothing if it has a word that CF lacks.
std::optional<Parameters> parameters_in(const CrsInfo& crs) {
  constexpr std::array<std::string_view, 17> kElsewhere{
      "proj",    "o_proj", "ellps",    "datum", "R",     "a",       "b",      "rf",  "f",
      "towgs84", "units",  "to_meter", "sweep", "south", "no_defs", "wktext", "type"};
  Parameters own;
  for (const std::string_view word : split(crs.proj, ' ')) {
    if (word.size() < 2) continue;
    const std::string_view key = word.substr(1, word.find('=') - 1);
    if (std::ranges::count(kElsewhere, key) > 0) continue;
    const std::optional<double> value = parse_number(word.substr(word.find('=') + 1));
    if (!value) return std::nullopt;
    own[key == "k" ? "k_0" : std::string(key)] = *value;
  }
  if (const auto zone = own.extract("zone")) {
    own = {{"lon_0", 6 * zone.mapped() - 183},
           {"lat_0", 0},
           {"k_0", 0.9996},
           {"x_0", 5e5},
           {"y_0", proj_parameter(crs.proj, "south") ? 1e7 : 0}};
  }
  return own;
}

}  // namespace

std::string proj_string_of(const std::vector<Attribute>& mapping, double axis_unit) {
  const std::string name = to_lower(trim(attribute(mapping, "grid_mapping_name")));
  // Not CF's, but written by the NetCDF-Java library.
  if (const auto zone = mapping_numbers(mapping, "utm_zone_number");
      name == "universal_transverse_mercator" && !zone.empty()) {
    return fmt::format("+proj=utm +zone={}{}{}", std::abs(zone[0]), zone[0] < 0 ? " +south" : "",
                       earth_of(mapping));
  }
  const auto* row = std::ranges::find(kMappingRows, name, &MappingRow::cf);
  if (row == kMappingRows.end()) {
    throw DataError(name.empty() ? "it names no projection"
                                 : fmt::format("the projection \"{:.60}\" is unknown", name));
  }
  Parameters own;
  for (const MappingTerm& term : row->terms) {
    const std::vector<double> values =
        term.cf.empty() ? std::vector<double>() : term_values(mapping, term);
    if (values.empty()) continue;
    own[std::string(term.proj)] = values.front();
    if (term.proj == "lat_1") own["lat_2"] = values.back();
  }
  complete(*row, mapping, own);
  for (const MappingTerm& term : row->terms) {
    if (term.is_required && !own.contains(term.proj))
      throw DataError(fmt::format("it has no {}", term.cf));
  }
  std::string text = fmt::format("+proj={}", row->proj);
  if (row->proj == "ob_tran") text += " +o_proj=longlat";
  for (const auto& [key, value] : own) text += fmt::format(" +{}={}", key, value);
  if (row->proj == "geos") {
    const std::string sweep = to_lower(attribute(mapping, "sweep_angle_axis"));
    const std::string fixed = to_lower(attribute(mapping, "fixed_angle_axis"));
    if (sweep == "x" || (sweep.empty() && fixed == "y")) text += " +sweep=x";
  }
  for (const auto& [key, attribute] :
       {std::pair("x_0", "false_easting"), {"y_0", "false_northing"}}) {
    const std::vector<double> offset = mapping_numbers(mapping, attribute);
    if (offset.empty() || offset[0] == 0) continue;
    // With axes in km, a false easting or northing that would reach round the Earth twice must be
    // in metres.
    const bool is_too_far = std::abs(offset[0]) * axis_unit > 8e7;
    text += fmt::format(" +{}={}", key, offset[0] * (is_too_far ? 1 : axis_unit));
  }
  return text + earth_of(mapping);
}

std::vector<Attribute> mapping_of(const CrsInfo& crs, double axis_unit) {
  std::optional<Parameters> own = parameters_in(crs);
  if (!own || !(crs.is_projected || crs.is_geographic || crs.is_rotated)) return {};
  const auto take = [&](std::string_view key, double otherwise) {
    const auto node = own->extract(std::string(key));
    return node ? node.mapped() : otherwise;
  };
  std::string_view method = proj_parameter(crs.proj, "proj").value_or("");
  if (method == "utm") method = "tmerc";
  const bool polar = own->contains("lat_0") && std::abs(own->at("lat_0")) == 90;
  const auto* row = std::ranges::find_if(kMappingRows, [&](const MappingRow& r) {
    return r.proj == method && (polar || r.cf != "polar_stereographic");
  });
  if (row == kMappingRows.end() || (method == "ob_tran") != crs.is_rotated) return {};
  if (method == "omerc" && take("gamma", (*own)["alpha"]) != own->at("alpha")) return {};

  std::vector<Attribute> mapping{{"grid_mapping_name", std::string(row->cf)}};
  const auto add = [&](std::string_view name, double value) {
    mapping.push_back({std::string(name), fmt::format("{}", value)});
  };
  // CF takes a standard parallel or a scale, and not both.
  const bool has_parallel = own->contains("lat_ts");
  for (const MappingTerm& term : row->terms) {
    if (term.cf.empty() || term.proj == (has_parallel ? "k_0" : "lat_ts")) continue;
    const double value = take(term.proj, term.proj == "k_0" ? 1 : 0);
    add(term.cf, crs.is_rotated && term.proj == "lon_0" ? std::remainder(value - 180, 360) : value);
    if (term.proj == "lat_1" && (own->contains("lat_2") || (*own)["lat_0"] != value))
      mapping.back().value += fmt::format(", {}", take("lat_2", value));
  }
  if (method == "geos")
    mapping.push_back(
        {"sweep_angle_axis", std::string(proj_parameter(crs.proj, "sweep").value_or("y"))});
  if (crs.is_projected) {
    add("false_easting", take("x_0", 0) / axis_unit);
    add("false_northing", take("y_0", 0) / axis_unit);
  }
  const auto matters = [](const auto& left) {
    return left.second != (left.first == "k_0" ? 1 : 0);
  };
  if (std::ranges::any_of(*own, matters)) return {};
  add(crs.inverse_flattening == 0 ? "earth_radius" : "semi_major_axis", crs.semi_major_axis);
  if (crs.inverse_flattening != 0) add("inverse_flattening", crs.inverse_flattening);
  if (const auto shift = proj_parameter(crs.proj, "towgs84"))
    mapping.push_back({"towgs84", std::string(*shift)});
  return mapping;
}

std::optional<std::string_view> proj_parameter(std::string_view proj, std::string_view key) {
  for (const std::string_view word : split(proj, ' ')) {
    const std::vector<std::string_view> pair = split(word, '=');
    if (word.starts_with('+') && pair[0].substr(1) == key) return pair.size() > 1 ? pair[1] : "";
  }
  return std::nullopt;
}

}  // namespace sounder::cf
