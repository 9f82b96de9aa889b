#include "core/io/envi/projection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/text.h"
#include "core/geo/crs.h"
#include "core/io/encoding.h"

namespace sounder::envi {
namespace {

struct LengthUnit {
  std::string_view name;
  std::string_view spellings;
  double metres;
};

constexpr std::array<LengthUnit, 7> kLengthUnits{{
    {"Meters", "meters meter metres metre m", 1},
    {"Km", "km kilometers kilometres", 1000},
    {"Feet", "feet foot ft", 0.3048},
    {"US survey foot", "ussurveyfoot ussurveyfeet usfeet", 1200.0 / 3937},
    {"Yards", "yards", 0.9144},
    {"Miles", "miles", 1609.344},
    {"Nautical Miles", "nauticalmiles", 1852},
}};

/// `projection info` is ENVI's number for the projection, the ellipsoid's two semi-axes, and then
/// the numbers that PROJ calls by these names.
struct ProjectionType {
  int number;
  std::string_view proj;
  std::string_view parameters;
};

constexpr std::array<ProjectionType, 11> kProjectionTypes{{
    {3, "tmerc", "lat_0 lon_0 x_0 y_0 k_0"},
    {4, "lcc", "lat_0 lon_0 x_0 y_0 lat_1 lat_2"},
    {5, "omerc +no_uoff", "lat_0 lat_1 lon_1 lat_2 lon_2 x_0 y_0 k_0"},
    {6, "omerc +no_uoff +gamma=0", "lat_0 lonc alpha x_0 y_0 k_0"},
    {7, "stere", "lat_0 lon_0 x_0 y_0 k_0"},
    {9, "aea", "lat_0 lon_0 x_0 y_0 lat_1 lat_2"},
    {10, "poly", "lat_0 lon_0 x_0 y_0"},
    {11, "laea", "lat_0 lon_0 x_0 y_0"},
    {12, "aeqd", "lat_0 lon_0 x_0 y_0"},
    {16, "sinu", "lon_0 x_0 y_0"},
    {31, "stere", "lat_ts lon_0 x_0 y_0"},
}};

/// How ENVI's names of datums start, as `lower_alnum` gives them, with their EPSG codes. Only names
/// that PROJ doesn't know are listed.
constexpr std::array<std::pair<std::string_view, int>, 12> kDatums{{
    {"wgs72", 4322},
    {"northamerica1983", 4269},
    {"nad83", 4269},
    {"northamerica1927", 4267},
    {"nad27", 4267},
    {"european1950", 4230},
    {"ordnancesurveyofgreatbritain", 4277},
    {"sad69", 4618},
    {"australiangeodetic1966", 4202},
    {"australiangeodetic1984", 4203},
    {"nouvelletriangulationfrancaise", 4275},
    {"tokyo", 4301},
}};

bool is_wgs84(std::string_view datum) {
  return io::is_one_of(io::lower_alnum(datum), "wgs84 wgs1984");
}

/// `plain`, which is on WGS 84 or on the header's ellipsoid, moved to the datum of that name.
std::string with_datum(std::string plain, std::string_view datum, io::Notices& notices) {
  if (datum.empty()) return plain;
  const auto* known = std::ranges::find_if(
      kDatums, [&](const auto& own) { return io::lower_alnum(datum).starts_with(own.first); });
  const std::string name = is_wgs84(datum)          ? "EPSG:4326"
                           : known != kDatums.end() ? fmt::format("EPSG:{}", known->second)
                                                    : std::string(datum);
  std::string moved = on_datum(plain, name);
  if (!moved.empty()) return moved;
  notices.push_back(
      fmt::format("The datum \"{:.60}\" is unknown, and is taken for WGS 84.", datum));
  return plain;
}

std::string from_projection_info(std::string_view text, io::Notices& notices) {
  std::vector<double> numbers;
  std::vector<std::string_view> names;
  for (const std::string_view item : split(text.substr(0, 4096), ',')) {
    const std::optional<double> number = parse_number(item);
    if (number && names.empty()) {
      numbers.push_back(*number);
    } else if (item.find('=') == std::string_view::npos) {
      names.push_back(item);
    }
  }
  const auto* type = std::ranges::find_if(kProjectionTypes, [&](const ProjectionType& own) {
    return !numbers.empty() && own.number == numbers[0];
  });
  if (type == kProjectionTypes.end()) return "";
  const std::vector<std::string_view> parameters = split(type->parameters, ' ');
  // The sinusoidal projection is of a sphere, and has only its radius.
  const std::size_t first = type->proj == "sinu" ? 2 : 3;
  if (numbers.size() < first + parameters.size()) return "";
  std::string proj =
      fmt::format("+proj={} +a={} +b={}", type->proj, numbers[1], numbers[first - 1]);
  for (std::size_t n = 0; n < parameters.size(); ++n)
    proj += fmt::format(" +{}={}", parameters[n], numbers[first + n]);
  if (parameters[0] == "lat_ts") proj += numbers[first] < 0 ? " +lat_0=-90" : " +lat_0=90";
  // The last name is the projection's own. MODIS's sphere is often said to be WGS 84.
  const bool has_datum = names.size() > 1 && numbers[1] != numbers[first - 1];
  return with_datum(proj, has_datum ? names[0] : "", notices);
}

std::string utm_system(const std::vector<std::string_view>& words, io::Notices& notices) {
  const Index zone = words.size() > 2 ? parse_integer(words[1]).value_or(0) : 0;
  if (zone < 1 || zone > 60) return "";
  const bool south = io::lower_alnum(words[2]).starts_with('s');
  if (words.size() > 3 && is_wgs84(words[3]))
    return fmt::format("EPSG:{}", (south ? 32700 : 32600) + zone);
  if (words.size() == 3)
    notices.emplace_back("\"map info\" names no datum, so ENVI's default for UTM is taken, NAD27.");
  return with_datum(fmt::format("+proj=utm +zone={}{} +datum=WGS84", zone, south ? " +south" : ""),
                    words.size() > 3 ? words[3] : "NAD27", notices);
}

}  // namespace

std::string system_of(const Header& header, const std::vector<std::string_view>& words,
                      io::Notices& notices) {
  const std::string name = io::lower_alnum(words.at(0));
  std::string wkt(header.text("coordinate system string"));
  // Where the two say the same, `map info` spares the loading of PROJ.
  const bool is_plain_utm =
      name == "utm" && words.size() > 3 && is_wgs84(words[3]) &&
      wkt.starts_with(fmt::format("PROJCS[\"WGS_1984_UTM_Zone_{}{:.1}\"", words[1], words[2])) &&
      wkt.ends_with("UNIT[\"Meter\",1.0]]");
  if (!is_plain_utm && (names_wgs84(wkt) || find_crs(wkt))) return wkt;
  if (name == "utm") return utm_system(words, notices);
  if (name.starts_with("geographic")) {
    return with_datum("EPSG:4326", words.size() > 1 && !is_wgs84(words[1]) ? words[1] : "",
                      notices);
  }
  if (name.starts_with("stateplanenad") && words.size() > 1) {
    const std::string zone = fmt::format("+init=nad{}:{}", name.ends_with("27") ? 27 : 83,
                                         parse_integer(words[1]).value_or(0));
    if (const auto crs = find_crs(zone)) return crs->info().wkt;
  }
  return from_projection_info(header.text("projection info"), notices);
}

std::optional<double> length_of_unit(std::string_view units) {
  for (const LengthUnit& unit : kLengthUnits) {
    if (!units.empty() && io::is_one_of(units, unit.spellings)) return unit.metres;
  }
  return std::nullopt;
}

std::string_view name_of_unit(double metres) {
  for (const LengthUnit& unit : kLengthUnits) {
    if (std::abs(metres / unit.metres - 1) < 1e-9) return unit.name;
  }
  return "";
}

}  // namespace sounder::envi
