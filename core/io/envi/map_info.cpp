#include "core/io/envi/map_info.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "core/base/text.h"
#include "core/io/encoding.h"
#include "core/io/pixel_axis.h"

namespace sounder::envi {
namespace {

constexpr std::size_t kLongestMapInfo = 4096;

struct MapInfo {
  std::string projection;
  /// The tie point's column and row, where (1, 1) is the outer corner of the first pixel; its
  /// easting and northing; and the width and height of a pixel.
  std::array<double, 6> numbers{};
  /// Of the image on the map, in degrees counter-clockwise.
  double rotation = 0;
  std::string units;
};

std::optional<MapInfo> parse_map_info(std::string_view text) {
  if (text.size() > kLongestMapInfo) return std::nullopt;
  MapInfo map;
  std::vector<std::string_view> items;
  for (const std::string_view item : split(text, ',')) {
    const std::vector<std::string_view> pair = split(item, '=');
    if (pair.size() == 1) {
      items.push_back(item);
    } else if (to_lower(pair[0]) == "units") {
      map.units = pair[1];
    } else if (to_lower(pair[0]) == "rotation") {
      map.rotation = parse_number(pair[1]).value_or(NAN);
    }
  }
  if (items.size() <= map.numbers.size() || !std::isfinite(map.rotation)) return std::nullopt;
  map.projection = io::squeeze(items[0]);
  for (std::size_t i = 0; i < map.numbers.size(); ++i) {
    map.numbers[i] = parse_number(items[i + 1]).value_or(NAN);
    if (!(std::abs(map.numbers[i]) < 1e15)) return std::nullopt;
  }
  if (map.numbers[4] == 0 || map.numbers[5] == 0) return std::nullopt;
  return map;
}

std::array<double, 6> transform_of(const MapInfo& map) {
  const auto [column, row, easting, northing, width, height] = map.numbers;
  std::array<double, 6> t{0, width, 0, 0, 0, -height};
  if (std::abs(map.rotation) == 180) {
    t[5] = height;  // This is how GDAL writes, and reads, an image whose rows run northwards.
  } else if (const double angle = std::fmod(map.rotation, 360) * std::numbers::pi / 180;
             angle != 0) {
    t = {0, width * std::cos(angle), height * std::sin(angle),
         0, width * std::sin(angle), -height * std::cos(angle)};
  }
  t[0] = easting - (column - 1) * t[1] - (row - 1) * t[2];
  t[3] = northing - (column - 1) * t[4] - (row - 1) * t[5];
  return t;
}

void name_coordinates(const MapInfo& map, Axis& x, Axis& y) {
  const std::string units = io::squeeze(map.units);
  const bool geographic =
      units.starts_with("degree") || (units.empty() && map.projection.starts_with("geographic"));
  const bool metres = units.starts_with("met") || (units.empty() && map.projection != "arbitrary");
  io::name_map_axes(x, y, geographic, metres ? "m" : units == "feet" ? "ft" : to_lower(map.units));
}

}  // namespace

Georeference read_georeference(const Header& header, Axis& x, Axis& y, io::Notices& notices) {
  Georeference georeference;
  georeference.wkt = header.text("coordinate system string");
  georeference.projection_info = header.text("projection info");
  const std::string_view text = header.text("map info");
  if (text.empty()) return georeference;
  const std::optional<MapInfo> map = parse_map_info(text);
  if (!map) {
    notices.emplace_back("\"map info\" can't be understood; x and y count pixels.");
    return georeference;
  }
  georeference.map_info = text;
  const std::array<double, 6> t = transform_of(*map);
  georeference.transform = t;
  const std::string if_turned = fmt::format(
      "The image has a rotation of {:g}° on the map. It is drawn as stored, and x and y count "
      "pixels.",
      map->rotation);
  if (!io::place_pixels(x, y, t, if_turned, notices)) return georeference;
  if (std::abs(map->rotation) == 180) {
    notices.emplace_back("A rotation of 180° is taken, as by GDAL, to mean that rows run north.");
  }
  name_coordinates(*map, x, y);
  return georeference;
}

}  // namespace sounder::envi
