#include "core/io/envi/map_info.h"

#include <fmt/core.h>

#include <cmath>

#include "core/base/text.h"
#include "core/geo/crs.h"
#include "core/geo/sphere.h"
#include "core/io/encoding.h"
#include "core/io/envi/projection.h"

namespace sounder::envi {
namespace {

constexpr std::size_t kLongestMapInfo = 4096;

struct MapInfo {
  /// The projection's name, and what follows the numbers: zone, hemisphere, datum.
  std::vector<std::string_view> words;
  /// The tie point's column and row, where (1, 1) is the outer corner of the first pixel; its
  /// easting and northing; and the width and height of a pixel.
  std::array<double, 6> numbers{};
  /// The rotation of the image on the map, in degrees counter-clockwise.
  double rotation = 0;
  /// As `lower_alnum` gives them.
  std::string units;
};

std::optional<MapInfo> parse_map_info(std::string_view text) {
  if (text.size() > kLongestMapInfo) return std::nullopt;
  MapInfo map;
  for (const std::string_view item : split(text, ',')) {
    const std::vector<std::string_view> pair = split(item, '=');
    if (pair.size() == 1) {
      map.words.push_back(item);
    } else if (to_lower(pair[0]) == "units") {
      map.units = io::lower_alnum(pair[1]);
    } else if (to_lower(pair[0]) == "rotation") {
      map.rotation = parse_number(pair[1]).value_or(NAN);
    }
  }
  if (map.words.size() <= map.numbers.size() || !std::isfinite(map.rotation)) return std::nullopt;
  for (std::size_t i = 0; i < map.numbers.size(); ++i) {
    map.numbers[i] = parse_number(map.words[i + 1]).value_or(NAN);
    if (!(std::abs(map.numbers[i]) < 1e15)) return std::nullopt;
  }
  if (map.numbers[4] == 0 || map.numbers[5] == 0) return std::nullopt;
  map.words.erase(map.words.begin() + 1, map.words.begin() + 1 + std::ssize(map.numbers));
  return map;
}

io::Transform transform_of(const MapInfo& map) {
  const auto [column, row, easting, northing, width, height] = map.numbers;
  io::Transform t{0, width, 0, 0, 0, -height};
  if (std::abs(map.rotation) == 180) {
    t[5] = height;  // This is how GDAL writes, and reads, an image whose rows run northwards.
  } else if (const double angle = std::fmod(map.rotation, 360) * kDegree; angle != 0) {
    t = {0, width * std::cos(angle), height * std::sin(angle),
         0, width * std::sin(angle), -height * std::cos(angle)};
  }
  t[0] = easting - (column - 1) * t[1] - (row - 1) * t[2];
  t[3] = northing - (column - 1) * t[4] - (row - 1) * t[5];
  // Angles are turned into degrees.
  const double parts = map.units == "minutes"   ? 60
                       : map.units == "seconds" ? 3600
                       : map.units == "radians" ? kDegree
                                                : 1;
  for (double& number : t) number /= parts;
  return t;
}

/// Each is a column and a row, counted as a tie point is, then a latitude and a longitude.
std::vector<io::ControlPoint> geo_points(const Header& header, io::Notices& notices) {
  const std::vector<std::string_view> words = io::words(header.text("geo points"));
  if (words.size() % 4 != 0) {
    notices.emplace_back("\"geo points\" are not in fours, and are ignored.");
    return {};
  }
  const auto number = [&](std::size_t n) { return parse_number(words[n]).value_or(NAN); };
  std::vector<io::ControlPoint> points;
  for (std::size_t n = 0; n < words.size(); n += 4)
    points.push_back({{number(n) - 1, number(n + 1) - 1}, {number(n + 3), number(n + 2)}});
  return points;
}

}  // namespace

io::ImagePlace read_place(const Header& header, io::Notices& notices) {
  io::ImagePlace place;
  const std::string_view text = header.text("map info");
  if (const std::optional<MapInfo> map = parse_map_info(text)) {
    place.transform = transform_of(*map);
    place.crs = system_of(header, map->words, notices);
    place.unit = length_of_unit(map->units);
    if (map->units.starts_with("degree") && place.crs.empty()) place.crs = "EPSG:4326";
    const bool is_arbitrary = io::lower_alnum(map->words[0]) == "arbitrary";
    // ENVI's default unit is the metre, unless a coordinate system string gives the unit.
    if (map->units.empty() && !is_arbitrary && header.text("coordinate system string").empty())
      place.unit = 1;
    if (std::abs(map->rotation) == 180)
      notices.emplace_back("A rotation of 180° is taken, as by GDAL, to mean that rows run north.");
    if (place.crs.empty() && !is_arbitrary && header.text("geo points").empty()) {
      notices.push_back(fmt::format(
          "The header doesn't define the projection \"{:.60}\", so there is no map. Give it a "
          "\"coordinate system string\".",
          map->words[0]));
    }
  } else if (!text.empty()) {
    notices.emplace_back("\"map info\" can't be understood, and is ignored.");
  }
  if (!place.crs.empty()) return place;
  std::vector<io::ControlPoint> points = geo_points(header, notices);
  return points.empty() ? place : io::ImagePlace{.crs = "EPSG:4326", .points = std::move(points)};
}

}  // namespace sounder::envi
