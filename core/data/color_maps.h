#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernel/shade.h"

namespace sounder {

using kernel::Rgba;

constexpr Rgba rgba(unsigned red, unsigned green, unsigned blue, unsigned alpha = 255) {
  return red | green << 8 | blue << 16 | alpha << 24;
}

struct ColorMap {
  std::string name;
  /// Its middle stands for zero, so an automatic range that spans zero is centred.
  bool diverging = false;
  std::array<Rgba, kernel::kRampColors> colors{};
  /// If there are levels, the map has discrete steps: `colors` starts with one colour for values
  /// below the first level, one for each step, and one for values above the last. `name` then
  /// encodes the levels too.
  std::vector<double> levels;
};

/// The name that asks for a colour map chosen by the field's quantity. Looked up directly, it gives
/// viridis.
constexpr const char* kAutomaticMap = "auto";
constexpr int kMostLevels = kernel::kRampColors - 1;

const std::vector<ColorMap>& color_maps();
/// A name that ends in "_r" reverses it too. Throws UsageError for an unknown name.
const ColorMap& color_map(std::string_view name, bool reversed = false);
/// A version of `map` with discrete steps between two or more ascending levels.
ColorMap in_steps(const ColorMap& map, std::vector<double> levels);

/// From "#rrggbb".
std::optional<Rgba> parse_hex_color(std::string_view word);
/// The names that `parse_color` knows.
std::vector<std::string> color_names();
/// From a name or "#rrggbb"; `otherwise` for no text. Throws UsageError.
Rgba parse_color(std::string_view text, Rgba otherwise);

}  // namespace sounder
