// On each face of a cube, the surface cuts off every run of corners that lie above the level. Those
// cuts join into loops round the cube, and each loop is filled with triangles.

#include "core/compute/cube_cases.h"

#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace sounder {
namespace {

constexpr int kEdges = 12;
/// A position in halves of the cube's side.
using Halves = std::array<int, 3>;

int edge_between(int corner, int other) {
  const int axis = std::countr_zero(static_cast<unsigned>(corner ^ other));
  return 4 * axis + (corner >> (axis + 1) % 3 & 1) + 2 * (corner >> (axis + 2) % 3 & 1);
}

Halves middle_of(int edge) {
  const int axis = edge / 4;
  Halves middle{};
  middle.at(axis) = 1;
  middle.at((axis + 1) % 3) = 2 * (edge & 1);
  middle.at((axis + 2) % 3) = edge & 2;
  return middle;
}

/// For each edge that is cut, the next one round its loop; else -1.
std::array<int, kEdges> link_edges(int above) {
  std::array<int, kEdges> next{};
  next.fill(-1);
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int base = (face % 2) << axis;
    int u = 1 << (axis + 1) % 3;
    int v = 1 << (axis + 2) % 3;
    if (base == 0) std::swap(u, v);
    // Anticlockwise from outside.
    const std::array ring{base, base | u, base | u | v, base | v};
    const auto is_above = [&](int n) { return (above >> ring.at(n % 4) & 1) != 0; };
    const auto edge_after = [&](int n) {
      return edge_between(ring.at(n % 4), ring.at((n + 1) % 4));
    };
    for (int before = 0; before < 4; ++before) {
      if (is_above(before) || !is_above(before + 1)) continue;
      int last = before + 1;
      while (is_above(last + 1)) ++last;
      next.at(edge_after(before)) = edge_after(last);
    }
  }
  return next;
}

/// The cost of a diagonal is its length. A diagonal that lies in a face of the cube is barred,
/// since the neighbouring cube might use it too.
double cost_of(int edge, int other) {
  const Halves a = middle_of(edge);
  const Halves b = middle_of(other);
  for (int c = 0; c < 3; ++c) {
    if (a.at(c) == b.at(c) && a.at(c) != 1) return INFINITY;
  }
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

struct Filling {
  double cost = 0;
  std::vector<int> corners;
};

/// The triangles with the shortest diagonals for the stretch of a loop from `first` to `last`.
Filling fill(const std::vector<int>& loop, int first, int last) {
  if (last - first < 2) return {};
  Filling best{INFINITY};
  for (int apex = first + 1; apex < last; ++apex) {
    Filling own{0, {loop[first], loop[apex], loop[last]}};
    for (const auto& [from, to] : {std::pair(first, apex), {apex, last}}) {
      if (to - from < 2) continue;
      const Filling side = fill(loop, from, to);
      own.cost += side.cost + cost_of(loop[from], loop[to]);
      own.corners.insert(own.corners.end(), side.corners.begin(), side.corners.end());
    }
    if (own.cost < best.cost - 1e-9) best = std::move(own);
  }
  return best;
}

kernel::CubeCase make_case(int above) {
  std::array<int, kEdges> next = link_edges(above);
  kernel::CubeCase packed = 0;
  int corners = 0;
  for (int start = 0; start < kEdges; ++start) {
    std::vector<int> loop;
    for (int edge = start; next.at(edge) >= 0; edge = std::exchange(next.at(edge), -1)) {
      loop.push_back(edge);
    }
    for (const int edge : fill(loop, 0, static_cast<int>(loop.size()) - 1).corners) {
      packed |= static_cast<kernel::CubeCase>(edge) << (4 * corners++);
    }
  }
  return packed | static_cast<kernel::CubeCase>(corners / 3) << kernel::kCaseCountShift;
}

}  // namespace

const std::vector<kernel::CubeCase>& cube_cases() {
  static const std::vector<kernel::CubeCase> cases = [] {
    std::vector<kernel::CubeCase> all(256);
    for (int above = 0; above < 256; ++above) all[above] = make_case(above);
    return all;
  }();
  return cases;
}

}  // namespace sounder
