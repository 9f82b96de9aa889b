#include "core/data/color_maps.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/embedded.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder {

const std::vector<EmbeddedFile>& color_tables();

namespace {

/// Interpolates evenly spaced 0xRRGGBB stops.
ColorMap from_stops(std::string name, const std::vector<unsigned>& stops, bool diverging = false) {
  ColorMap map{std::move(name), diverging};
  for (std::size_t i = 0; i < map.colors.size(); ++i) {
    const double at = static_cast<double>(i * (stops.size() - 1)) / (kernel::kRampColors - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(at), stops.size() - 2);
    const auto channel = [&](int bit) {
      return static_cast<unsigned>(
          std::lround(std::lerp((stops[below] >> bit) & 255, (stops[below + 1] >> bit) & 255,
                                at - static_cast<double>(below))));
    };
    map.colors[i] = rgba(channel(16), channel(8), channel(0));
  }
  return map;
}

constexpr std::array<std::pair<const char*, Rgba>, 12> kNamedColors{{{"black", rgba(0, 0, 0)},
                                                                     {"white", rgba(255, 255, 255)},
                                                                     {"grey", rgba(128, 128, 128)},
                                                                     {"red", rgba(228, 26, 28)},
                                                                     {"orange", rgba(255, 127, 0)},
                                                                     {"yellow", rgba(255, 221, 0)},
                                                                     {"green", rgba(35, 160, 60)},
                                                                     {"cyan", rgba(0, 200, 220)},
                                                                     {"blue", rgba(31, 104, 190)},
                                                                     {"purple", rgba(130, 60, 170)},
                                                                     {"magenta", rgba(230, 0, 170)},
                                                                     {"brown", rgba(140, 86, 50)}}};

/// Parses one line of a table in resources/colormaps.
ColorMap from_table(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  ColorMap map{std::string(words.at(0)), words.at(1) == "diverging"};
  for (std::size_t i = 0; i < map.colors.size(); ++i)
    map.colors.at(i) = parse_hex_color("#" + std::string(words.at(2).substr(6 * i, 6))).value();
  return map;
}

std::vector<ColorMap> all_maps() {
  // Viridis and magma are sampled from the maps of Smith, van der Walt and Firing (CC0).
  std::vector<ColorMap> maps{
      from_stops("viridis", {0x440154, 0x481769, 0x472a7a, 0x433d84, 0x3d4e8a, 0x355e8d, 0x2e6d8e,
                             0x297b8e, 0x23898e, 0x1f978b, 0x21a585, 0x2eb37c, 0x46c06f, 0x65cb5e,
                             0x89d548, 0xb0dd2f, 0xd8e219, 0xfde725}),
      from_stops("magma", {0x000004, 0x090720, 0x1a1042, 0x311165, 0x4a1079, 0x621980, 0x792282,
                           0x912b81, 0xaa337d, 0xc23b75, 0xd9466b, 0xec5860, 0xf7725c, 0xfc8e64,
                           0xfeaa74, 0xfec68a, 0xfde2a3, 0xfcfdbf}),
      // Hue from 240° to 0° at full saturation and value.
      from_stops("hsv", {0x0000ff, 0x00ffff, 0x00ff00, 0xffff00, 0xff0000}),
      from_stops("blue-red",
                 {0x0c2d66, 0x2468b0, 0x62a6d2, 0xb9d9ea, 0xf5f4f2, 0xf9c6ac, 0xe58467, 0xbb2f33,
                  0x660620},
                 true),
      from_stops("brown-green",
                 {0x55330a, 0x9a641c, 0xcea458, 0xefdcae, 0xf4f4ee, 0xc2e3b4, 0x74bb73, 0x2a8446,
                  0x06461f},
                 true),
      from_stops("ocean", {0x101c4a, 0x1f4688, 0x2476a6, 0x3ba4b8, 0x86cdc2, 0xdff1d4}),
      // Starts bright enough for a lone point to show on a light or a dark ground.
      from_stops("density", {0x5a6fc0, 0x3b8cb8, 0x22a5a0, 0x3fbc78, 0x93d442, 0xf5e323}),
      from_stops("grey", {0x000000, 0xffffff}),
  };
  maps.insert(maps.begin(), maps.front())->name = kAutomaticMap;
  for (const EmbeddedFile& file : color_tables()) {
    for (const std::string_view line : split(trim(file.text), '\n'))
      maps.push_back(from_table(line));
  }
  return maps;
}

const std::vector<ColorMap>& reversed_maps() {
  static const std::vector<ColorMap> maps = [] {
    std::vector<ColorMap> all = color_maps();
    for (ColorMap& map : all) {
      map.name += "_r";
      std::ranges::reverse(map.colors);
    }
    return all;
  }();
  return maps;
}

}  // namespace

const std::vector<ColorMap>& color_maps() {
  static const std::vector<ColorMap> maps = all_maps();
  return maps;
}

const ColorMap& color_map(std::string_view name, bool reversed) {
  if (name.ends_with("_r")) return color_map(name.substr(0, name.size() - 2), !reversed);
  std::vector<std::string> names;
  for (const ColorMap& map : color_maps()) {
    if (map.name == name) return reversed ? reversed_maps()[names.size()] : map;
    names.push_back(map.name);
  }
  throw UsageError(fmt::format("there is no colour map '{}'.{}", name, suggest(name, names)));
}

ColorMap in_steps(const ColorMap& map, std::vector<double> levels) {
  ColorMap stepped{fmt::format("{} at {}", map.name, fmt::join(levels, ",")), map.diverging};
  for (std::size_t n = 0; n <= levels.size(); ++n)
    stepped.colors.at(n) =
        map.colors.at((n * (kernel::kRampColors - 1) + levels.size() / 2) / levels.size());
  stepped.levels = std::move(levels);
  return stepped;
}

std::optional<Rgba> parse_hex_color(std::string_view word) {
  unsigned bits = 0;
  const char* end = word.data() + word.size();
  if (word.size() != 7 || word[0] != '#' || std::from_chars(&word[1], end, bits, 16).ptr != end)
    return std::nullopt;
  return rgba(bits >> 16, (bits >> 8) & 255, bits & 255);
}

std::vector<std::string> color_names() {
  std::vector<std::string> names;
  for (const auto& [name, color] : kNamedColors) names.emplace_back(name);
  return names;
}

Rgba parse_color(std::string_view text, Rgba otherwise) {
  const std::string word = to_lower(trim(text));
  if (word.empty()) return otherwise;
  for (const auto& [name, color] : kNamedColors) {
    if ((word == "gray" ? "grey" : word) == name) return color;
  }
  if (const std::optional<Rgba> color = parse_hex_color(word)) return *color;
  throw UsageError(fmt::format("'{}' is no colour; write #rrggbb, or one of {}", text,
                               fmt::join(color_names(), ", ")));
}

}  // namespace sounder
