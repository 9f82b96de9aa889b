#include "views/isosurface/backdrop.h"

namespace sounder {
namespace {

constexpr int kMostPoints = 512;

int axis_of(const LatticeCut& cut, int side) { return side < cut.fixed ? side : side + 1; }

}  // namespace

int LatticeCut::count(int side) const {
  return std::min(size.at(axis_of(*this, side)), kMostPoints);
}

std::array<int, 3> LatticeCut::at(int u, int v) const {
  std::array point{index, index, index};
  for (const auto& [side, step] : {std::pair(0, u), {1, v}}) {
    const int d = axis_of(*this, side);
    point.at(d) = static_cast<int>(Index{step} * (size.at(d) - 1) / (count(side) - 1));
  }
  return point;
}

std::vector<std::pair<int, int>> LatticeCut::rim() const {
  const int last_u = count(0) - 1;
  const int last_v = count(1) - 1;
  std::vector<std::pair<int, int>> ring;
  ring.reserve(2 * (last_u + last_v) + 1);
  for (int u = 0; u < last_u; ++u) ring.emplace_back(u, 0);
  for (int v = 0; v < last_v; ++v) ring.emplace_back(last_u, v);
  for (int u = last_u; u > 0; --u) ring.emplace_back(u, last_v);
  for (int v = last_v; v >= 0; --v) ring.emplace_back(0, v);
  return ring;
}

Backdrop make_backdrop(int width, int height, const std::function<BackdropPoint(int, int)>& point) {
  Backdrop backdrop;
  for (int at = 0; at < width * height; ++at) {
    const auto [place, color] = point(at % width, at / width);
    const bool known = kernel::present(length(place));
    backdrop.points.push_back(known ? place : Vector());
    backdrop.colors.push_back(known ? color : 0);
  }
  const auto shown = [&](int corner) { return backdrop.colors[corner] != 0; };
  for (int at = 0; at < width * (height - 1); ++at) {
    if (at % width == width - 1) continue;
    for (const auto& own :
         {std::array{at, at + 1, at + width + 1}, {at, at + width + 1, at + width}}) {
      if (std::ranges::all_of(own, shown)) backdrop.triangles.push_back(own);
    }
  }
  return backdrop;
}

}  // namespace sounder
