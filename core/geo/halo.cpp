#include "core/geo/halo.h"

#include <algorithm>

#include "core/geo/sphere.h"

namespace sounder {
namespace {

/// Rows and columns from each edge that are searched: twice the widest halo, and one more.
constexpr Index kRimWidth = 5;

struct RimCell {
  Index index;
  Vector place;
  /// `place` projected on a direction that no row or column follows, as a key to sort by.
  double along;
  /// How near another centre must be to be the same.
  double tolerance;
  Index inwardness;
};

std::vector<RimCell> rim_cells(const Field& longitude, const Field& latitude, const Grid& plane) {
  const Index ny = plane.axes[0]->size;
  const Index nx = plane.axes[1]->size;
  std::vector<Box> strips{plane.whole()};
  if (std::min(nx, ny) > 2 * kRimWidth + 1) {
    const Range middle{kRimWidth, ny - 2 * kRimWidth};
    strips = {{{0, kRimWidth}, {0, nx}},
              {{ny - kRimWidth, kRimWidth}, {0, nx}},
              {middle, {0, kRimWidth}},
              {middle, {nx - kRimWidth, kRimWidth}}};
  }
  std::vector<RimCell> cells;
  for (const Box& strip : strips) {
    const std::vector<Vector> places = read_vectors(longitude, latitude, plane, strip);
    const Index width = strip[1].count;
    for (Index n = 0; n < std::ssize(places); ++n) {
      const Index i = strip[1].begin + n % width;
      const Index j = strip[0].begin + n / width;
      double step = NAN;
      if (width > 1) step = length(places[n] - places[n % width > 0 ? n - 1 : n + 1]);
      if (strip[0].count > 1)
        step = std::fmin(step, length(places[n] - places[n >= width ? n - width : n + width]));
      // Cells that meet at a pole share their centre and not their area.
      if (!(step > 1e-10) || std::abs(places[n].z) > 1 - 1e-14) continue;
      cells.push_back(
          {j * nx + i, places[n], dot(places[n], {0.53, 0.61, 0.589}), step / 20,
           std::min({i, nx - 1 - i, kRimWidth}) + std::min({j, ny - 1 - j, kRimWidth})});
    }
  }
  return cells;
}

}  // namespace

std::vector<Index> halo_cells(const Field& longitude, const Field& latitude, const Grid& plane) {
  std::vector<RimCell> cells = rim_cells(longitude, latitude, plane);
  std::ranges::sort(cells, {}, &RimCell::along);
  std::vector<Index> repeated;
  for (auto a = cells.begin(); a != cells.end(); ++a) {
    for (auto b = a + 1; b != cells.end() && b->along - a->along < a->tolerance; ++b) {
      if (length(a->place - b->place) >= std::min(a->tolerance, b->tolerance)) continue;
      const bool first_stays =
          std::pair(a->inwardness, b->index) > std::pair(b->inwardness, a->index);
      repeated.push_back(first_stays ? b->index : a->index);
    }
  }
  return repeated;
}

}  // namespace sounder
