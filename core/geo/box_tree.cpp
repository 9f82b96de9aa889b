#include "core/geo/box_tree.h"

#include <oneapi/tbb/parallel_for.h>

namespace sounder {

SphereBox SphereBox::round(std::span<const Vector> corners) {
  if (corners.empty() || corners[0].is_missing()) return {};
  Vector low = corners[0];
  Vector high = corners[0];
  for (const Vector& at : corners) {
    low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
    high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
  }
  // The sphere bulges beyond the corners, and the bounds are rounded to float.
  const double margin = dot(high - low, high - low) / 2 + 2e-7;
  const auto moved = [](const Vector& at, double by) {
    return std::array{static_cast<float>(at.x + by), static_cast<float>(at.y + by),
                      static_cast<float>(at.z + by)};
  };
  return {moved(low, -margin), moved(high, margin)};
}

void SphereBox::add(const SphereBox& other) {
  for (std::size_t d = 0; d < 3; ++d) {
    low[d] = std::min(low[d], other.low[d]);
    high[d] = std::max(high[d], other.high[d]);
  }
}

BoxTree::BoxTree(Index nx, Index ny, const std::function<SphereBox(Index, Index)>& of_cell)
    : nx_(nx), ny_(ny) {
  Level leaves{(nx + kLeaf - 1) / kLeaf, (ny + kLeaf - 1) / kLeaf};
  leaves.boxes.resize(leaves.nx * leaves.ny);
  tbb::parallel_for(Index{0}, leaves.ny, [&](Index row) {
    for (Index j = row * kLeaf; j < std::min((row + 1) * kLeaf, ny); ++j) {
      for (Index i = 0; i < nx; ++i) leaves.boxes[row * leaves.nx + i / kLeaf].add(of_cell(i, j));
    }
  });
  levels_.push_back(std::move(leaves));
  while (levels_.back().boxes.size() > 1) {
    const Level& below = levels_.back();
    Level level{(below.nx + 1) / 2, (below.ny + 1) / 2};
    level.boxes.resize(level.nx * level.ny);
    for (Index j = 0; j < below.ny; ++j) {
      for (Index i = 0; i < below.nx; ++i)
        level.boxes[j / 2 * level.nx + i / 2].add(below.boxes[j * below.nx + i]);
    }
    levels_.push_back(std::move(level));
  }
}

}  // namespace sounder
