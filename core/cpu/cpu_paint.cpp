#include "core/cpu/cpu_paint.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace sounder::cpu {
namespace {

using kernel::Rgba;
using kernel::Shader;

/// For each pixel, whether one of its row within the look's radius has a value.
std::vector<std::uint8_t> reach_along_rows(const Shader& shader) {
  std::vector<std::uint8_t> reached(std::size_t(shader.width) * shader.height);
  const int radius = shader.look.radius;
  tbb::parallel_for(0, shader.height, [&](int y) {
    Shader bare = shader;
    bare.look = {.style = kernel::Style::tint, .skip_zero = shader.look.skip_zero, .color = ~0U};
    std::uint8_t* row = reached.data() + std::size_t(y) * bare.width;
    for (int x = 0; x < bare.width; ++x) {
      if (bare.shade(x, y, 0) == 0) continue;
      std::fill(row + std::max(x - radius, 0), row + std::min(x + radius + 1, bare.width), 1);
    }
  });
  return reached;
}

}  // namespace

void paint(const Shader& shader, const Rgba* under, Rgba* image) {
  // Most pixels of a scatter plot are empty, and would each search a disc for nothing.
  const int radius = shader.look.radius;
  const std::vector<std::uint8_t> reached =
      radius > 0 ? reach_along_rows(shader) : std::vector<std::uint8_t>();
  tbb::parallel_for(0, shader.height, [&](int y) {
    const Shader own = shader;  // so that no store to a pixel can alias it
    const std::size_t width = own.width;
    std::vector<std::uint8_t> shaded(width, radius == 0 ? 1 : 0);
    for (int j = std::max(y - radius, 0); radius > 0 && j <= y + radius && j < own.height; ++j) {
      std::transform(shaded.begin(), shaded.end(), &reached[j * width], shaded.begin(),
                     std::bit_or<>());
    }
    const std::size_t first = y * width;
    for (int x = 0; x < own.width; ++x) {
      const Rgba beneath = under != nullptr ? under[first + x] : 0;
      image[first + x] = shaded[x] != 0 ? own.shade(x, y, beneath) : beneath;
    }
  });
}

}  // namespace sounder::cpu
