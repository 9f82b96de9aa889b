#include "core/geo/cell_locator.h"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <limits>

#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder {

CellLocator::CellLocator(Index nx, Index ny) {
  constexpr Index kLimit = std::numeric_limits<std::int32_t>::max();
  if (nx * ny > kLimit) {
    throw DataError(fmt::format("a plane of {} × {} cells can't be drawn: the limit is {} cells",
                                nx, ny, format_count(kLimit)));
  }
}

std::vector<std::int32_t> CellLocator::rasterise(const MapWindow& window, int width,
                                                 int height) const {
  if (width <= 0 || height <= 0) return {};
  std::vector<std::int32_t> pixels(static_cast<std::size_t>(width) * height, -1);
  // Bands of a fixed height, so that the picture doesn't depend on the number of threads.
  constexpr int kBand = 32;
  tbb::parallel_for(0, height, kBand, [&](int row) {
    fill(window, width, height, {row, std::min(kBand, height - row)}, pixels.data());
  });
  return pixels;
}

std::int32_t CellLocator::find(double x, double y) const {
  std::int32_t cell = -1;
  fill({x, x, y, y}, 1, 1, {0, 1}, &cell);
  return cell;
}

}  // namespace sounder
