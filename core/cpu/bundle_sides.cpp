// Neighbouring bundles lie side by side at about one height. So few edges reach a run of them, and
// the hull of a group mostly settles all its bundles.

#include "core/cpu/bundle_sides.h"

#include <algorithm>
#include <array>
#include <vector>

namespace sounder::cpu {
namespace {

using kernel::PlaneBounds;
using kernel::Side;

constexpr std::size_t kGroupBundles = 8;
constexpr std::size_t kRunGroups = 16;

PlaneBounds hull_of(std::span<const PlaneBounds> bounds) {
  using Four = float __attribute__((vector_size(sizeof(PlaneBounds))));
  Four least{INFINITY, INFINITY, INFINITY, INFINITY};
  Four most = -least;
  for (const PlaneBounds& own : bounds) {
    const Four four{own.left, own.right, own.bottom, own.top};
    least = four < least ? four : least;
    most = four > most ? four : most;
  }
  return {least[0], most[1], least[2], most[3]};
}

std::span<const PlaneBounds> part_of(std::span<const PlaneBounds> bounds, std::size_t first,
                                     std::size_t most) {
  return bounds.subspan(first, std::min(most, bounds.size() - first));
}

void find_sides_of_run(const kernel::Ring& ring, std::span<const PlaneBounds> bounds, Side* sides,
                       std::vector<int>& edges) {
  const std::size_t groups = (bounds.size() + kGroupBundles - 1) / kGroupBundles;
  std::array<PlaneBounds, kRunGroups> hulls;
  for (std::size_t g = 0; g < groups; ++g)
    hulls[g] = hull_of(part_of(bounds, g * kGroupBundles, kGroupBundles));
  PlaneBounds hull = hull_of(hulls);
  if (ring.screen(hull) == Side::outside) return;
  edges.clear();
  for (int e = 0; e < ring.vertex_count; ++e) {
    if (ring.reaches(e, hull)) edges.push_back(e);
  }
  const auto side_of = [&](PlaneBounds own) {
    if (const Side screened = ring.screen(own); screened != Side::inside) return screened;
    Side side = Side::outside;
    for (const int e : edges) side = ring.past(e, own, side);
    return side;
  };
  for (std::size_t g = 0; g < groups; ++g) {
    const Side common = side_of(hulls[g]);
    Side* next = sides + g * kGroupBundles;
    for (const PlaneBounds& own : part_of(bounds, g * kGroupBundles, kGroupBundles))
      *next++ = common == Side::boundary ? side_of(own) : common;
  }
}

}  // namespace

void find_bundle_sides(const kernel::Ring& ring, std::span<const PlaneBounds> bounds, Side* sides) {
  constexpr std::size_t kRun = kGroupBundles * kRunGroups;
  std::vector<int> edges;
  for (std::size_t first = 0; first < bounds.size(); first += kRun)
    find_sides_of_run(ring, part_of(bounds, first, kRun), sides + first, edges);
}

}  // namespace sounder::cpu
