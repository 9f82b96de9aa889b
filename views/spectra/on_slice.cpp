#include "views/spectra/on_slice.h"

#include <fmt/core.h>

#include "core/state/spectral.h"

namespace sounder {

Task<std::vector<Mark>> endmember_marks(const Scene& scene, const Plane& plane, Interval seen) {
  const Document& document = scene.document();
  const std::vector<spectral::Endmember>& endmembers = document.spectral.endmembers;
  std::vector<Mark> marks;
  if (endmembers.empty()) co_return marks;
  const spectral::Cube cube = spectral_cube(document);
  if (plane.across != cube.x_axis() || plane.up != cube.y_axis()) co_return marks;
  for (std::size_t k = 0; k < endmembers.size(); ++k) {
    if (!endmembers[k].source) continue;
    Scope cell = document.pinned_except({}, {});
    cell[plane.across->name].begin = endmembers[k].source->at(0);
    cell[plane.up->name].begin = endmembers[k].source->at(1);
    const std::optional<Point> at = co_await cell_middle(scene, plane, cell, seen);
    if (at) marks.push_back({*at, endmembers[k].color, std::to_string(k + 1)});
  }
  co_return marks;
}

}  // namespace sounder
