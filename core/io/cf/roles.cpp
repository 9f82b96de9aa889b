#include "core/io/cf/roles.h"

#include <algorithm>
#include <array>

#include "core/base/text.h"
#include "core/io/cf/names.h"
#include "core/io/encoding.h"
#include "core/io/metadata.h"

namespace sounder::cf {
namespace {

using io::is_one_of;

constexpr std::string_view kEast =
    "degreeseast degreeeast degreese degreee dege degeast degreeslongitude degreelongitude";
constexpr std::string_view kNorth =
    "degreesnorth degreenorth degreesn degreen degn degnorth degreeslatitude degreelatitude";
constexpr std::string_view kPressure =
    "pa hpa kpa mb mbar millibar millibars bar dbar decibar decibars pascal pascals hectopascal "
    "hectopascals atm";

struct Clues {
  Role role;
  /// The values of the `axis` attribute and its forerunners, as `lower_alnum` gives them.
  std::string_view axes;
  /// Beginnings of standard names.
  std::string_view standard_names;
  /// Names in lower case, or their first word: "lon" also stands for "lon_u" and "lon2".
  std::string_view names;
};

constexpr std::array<Clues, 5> kClues{{
    {Role::x, "x lon geox", "longitude grid_longitude projection_x_ x_grid_index",
     "x lon long longitude lons rlon nlon nlons xi xt xu xh xq xc xg xp nx ni i easting west "
     "crosstrack "
     "samples col cols column columns"},
    {Role::y, "y lat geoy", "latitude grid_latitude projection_y_ y_grid_index",
     "y lat latitude lats rlat nlat nlats eta yt yu yh yq yc yg yp ny nj j northing south "
     "downtrack "
     "line lines row rows scanline"},
    {Role::z, "z geoz height pressure",
     "depth height altitude air_pressure sea_water_pressure model_level_number ocean_s "
     "ocean_double_sigma atmosphere_ln_pressure atmosphere_sigma atmosphere_hybrid "
     "atmosphere_sleve",
     "z zt zw zl zi zu zp zmd zld zlev nz k depth deptht depthu depthv depthw lev level levels "
     "levelist plev ilev "
     "nlev layer height altitude alt pressure pres isobaric sigma siglay siglev bottom"},
    {Role::time, "t time", "time", "t time times month months year years day days date"},
    {Role::band, "", "radiation_wavelength sensor_band_ radiation_wavenumber",
     "band bands nbands wavelength wavelengths wavenumber wavenumbers wl wvl channel channels"},
}};

Role role_by_name(std::string_view full_name) {
  const std::string name = to_lower(bare_name(full_name));
  const std::string_view word = std::string_view(name).substr(0, name.find_first_of("_0123456789"));
  if (is_one_of(name, "s_rho s_w")) return Role::z;
  if (name.ends_with("_time")) return Role::time;
  if (name.ends_with("_bands")) return Role::band;
  if (name.ends_with("bnds") || name.ends_with("bounds")) return Role::other;
  for (const Clues& clues : kClues) {
    if (is_one_of(word, clues.names)) return clues.role;
  }
  return Role::other;
}

Role role_by_units(const std::vector<Attribute>& attributes) {
  const std::string units = io::lower_alnum(attribute(attributes, "units"));
  if (is_one_of(units, kEast)) return Role::x;
  if (is_one_of(units, kNorth)) return Role::y;
  if (to_lower(attribute(attributes, "units")).find(" since ") != std::string::npos)
    return Role::time;
  if (is_one_of(units, kPressure) ||
      is_one_of(to_lower(attribute(attributes, "positive")), "up down")) {
    return Role::z;
  }
  return is_one_of(units, "nm nanometers nanometres") ? Role::band : Role::other;
}

/// `word` is "longitude" or "latitude".
bool is_geographic(std::string_view full_name, const std::vector<Attribute>& attributes,
                   std::string_view word, std::string_view directed_units) {
  const std::string name = to_lower(bare_name(full_name));
  const std::string_view standard = attribute(attributes, "standard_name");
  const std::string units = io::lower_alnum(attribute(attributes, "units"));
  const std::string_view stem = word.substr(0, 3);
  // ROMS calls its true positions "grid_longitude_at_cell_center" and the like.
  const bool rotated = standard.starts_with("grid_") && standard.find("_at_") == std::string::npos;
  if (rotated || standard.starts_with("projection_")) return false;
  if (is_one_of(units, directed_units)) return true;
  if (!units.empty() && !is_one_of(units, "degree degrees deg radian radians rad")) return false;
  if (standard.starts_with(word)) return true;
  const std::string_view first = std::string_view(name).substr(0, name.find('_'));
  return first == stem || first == word || name == "nav_" + std::string(stem);
}

}  // namespace

RoleGuess guess_role(std::string_view name, const std::vector<Attribute>& attributes) {
  for (const char* key : {"axis", "cartesian_axis", "_CoordinateAxisType"}) {
    const std::string value = io::lower_alnum(attribute(attributes, key));
    for (const Clues& clues : kClues) {
      if (!value.empty() && is_one_of(value, clues.axes)) return {clues.role, RoleGuess::axis};
    }
  }
  const std::string_view standard = attribute(attributes, "standard_name");
  for (const Clues& clues : kClues) {
    for (const std::string_view start : split(clues.standard_names, ' ')) {
      if (standard.starts_with(start)) return {clues.role, RoleGuess::standard_name};
    }
  }
  if (const Role role = role_by_units(attributes); role != Role::other)
    return {role, RoleGuess::units};
  if (const Role role = role_by_name(name); role != Role::other) return {role, RoleGuess::name};
  return {};
}

bool is_longitude(std::string_view name, const std::vector<Attribute>& attributes) {
  return is_geographic(name, attributes, "longitude", kEast);
}

bool is_latitude(std::string_view name, const std::vector<Attribute>& attributes) {
  return is_geographic(name, attributes, "latitude", kNorth);
}

bool is_grid_mapping(const std::vector<Attribute>& attributes) {
  return std::ranges::any_of(attributes, [](const Attribute& own) {
    return is_one_of(own.name,
                     "grid_mapping_name crs_wkt spatial_ref proj4 proj4_string proj4text");
  });
}

std::optional<bool> points_down(const Axis& axis) {
  const std::string positive = to_lower(attribute(axis.attributes, "positive"));
  const std::string_view standard = attribute(axis.attributes, "standard_name");
  const std::string words = to_lower(axis.name + " " + axis.long_name + " ").append(standard);
  const auto says = [&](std::string_view word) { return words.find(word) != std::string::npos; };
  const bool negatives = std::ranges::any_of(axis.values, [](double v) { return v < 0; });
  const bool positives = std::ranges::any_of(axis.values, [](double v) { return v > 0; });
  // Files often have `positive` wrong, so what the values can only mean comes first. Depths that
  // are all negative are heights by another name.
  if (negatives && !positives) return false;
  if (is_one_of(io::lower_alnum(axis.units), kPressure)) return true;
  if (standard == "depth" && !negatives) return true;
  if (positive == "down" || positive == "up") return positive == "down";
  if (says("depth") || says("pressure") || says("atmosphere_sigma")) return true;
  if (says("height") || says("altitude") || says("s_rho") || says("s_w") || says("bottom_top"))
    return false;
  return std::nullopt;
}

}  // namespace sounder::cf
