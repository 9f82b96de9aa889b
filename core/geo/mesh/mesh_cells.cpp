#include "core/geo/mesh/mesh_cells.h"

#include <fmt/core.h>
#include <hwy/contrib/sort/vqsort.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder {
namespace {

constexpr double kTurn = 0x1p32;
constexpr double kUnitsADegree = kTurn / 360;
constexpr Index kPageCells = 1 << 15;
constexpr Index kLeafCells = 8;
constexpr Index kBranches = 4;
/// A margin in 2⁻³² turns. It exceeds the rounding of any coordinate to a float, whether here or in
/// the file.
constexpr double kSlack = 512;

std::int32_t to_units(double degrees) {
  const double units = degrees * kUnitsADegree;
  return static_cast<std::int32_t>(static_cast<std::int64_t>(units + (units < 0 ? -0.5 : 0.5)));
}

/// From one longitude to another, the shorter way round.
std::int32_t eastwards(std::int32_t from, std::int32_t to) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(to) -
                                   static_cast<std::uint32_t>(from));
}

/// The 16 low bits, each followed by a 0.
std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

/// Whether the polygon contains the point, by counting the sides that cross a ray from the point.
/// Neighbours get exactly the same result for the side that they share, so no point falls between
/// them.
bool polygon_holds(std::span<const Vector> corners, const Vector& point) {
  const Vector east = point.x == 0 && point.y == 0 ? Vector{0, 1, 0} : Vector{-point.y, point.x, 0};
  const Vector north = cross(point, east);
  bool inside = false;
  Point before{dot(corners.back(), east), dot(corners.back(), north)};
  for (const Vector& corner : corners) {
    if (dot(corner, point) <= 0) return false;
    const Point at{dot(corner, east), dot(corner, north)};
    const auto [low, high] = at.y > 0 ? std::pair(before, at) : std::pair(at, before);
    if (low.y <= 0 && high.y > 0 && low.x * high.y > high.x * low.y) inside = !inside;
    before = at;
  }
  return inside;
}

/// The boxes of `grid` that hold a run of its cells, in stored order.
std::vector<Box> boxes_of_run(const Box& whole, Range run) {
  std::vector<Box> boxes;
  for (Index at = run.begin; at < run.end(); at += boxes.back().back().count) {
    Box& box = boxes.emplace_back(whole);
    Index rest = at;
    for (std::size_t d = whole.size(); d-- > 0; rest /= whole[d].count)
      box[d] = {rest % whole[d].count, 1};
    box.back().count = std::min(whole.back().count - box.back().begin, run.end() - at);
  }
  return boxes;
}

}  // namespace

void MeshCells::Extent::add(const Extent& other) {
  *this = {std::min(west, other.west), std::max(east, other.east), std::min(south, other.south),
           std::max(north, other.north)};
}

MeshCells::MeshCells(const Field& longitudes, const Field& latitudes) {
  const Box whole = longitudes.grid().whole();
  size_ = cell_count({whole.begin(), whole.end() - 1});
  if (size_ > INT32_MAX) {
    throw DataError(fmt::format("a mesh of {} cells is beyond the limit of {}", format_count(size_),
                                format_count(INT32_MAX)));
  }
  pages_.resize((size_ + kPageCells - 1) / kPageCells);
  // The caller may hold a lock, and so must not take up other work while it waits.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(Index{0}, std::ssize(pages_), [&](Index n) {
      const Index first = n * kPageCells;
      pages_[n] = read_page(longitudes, latitudes, {first, std::min(kPageCells, size_ - first)});
    });
    sort_cells();
    grow_tree();
  });
}

MeshCells::Page MeshCells::read_page(const Field& longitudes, const Field& latitudes, Range cells) {
  const Box whole = longitudes.grid().whole();
  const Index sides = whole.back().count;
  Page page{{}, {0}};
  page.corners.reserve(cells.count * std::min<Index>(sides, 4));
  page.starts.reserve(cells.count + 1);
  for (Box box : boxes_of_run({whole.begin(), whole.end() - 1}, cells)) {
    box.push_back(whole.back());
    const std::vector<double> east = read_values(longitudes, box);
    const std::vector<double> north = read_values(latitudes, box);
    for (Index first = 0; first < std::ssize(east); first += sides) {
      const std::size_t start = page.corners.size();
      // A cell with fewer corners than the rest ends in missing ones, or repeats one.
      for (Index n = first; n < first + sides; ++n) {
        if (!(std::abs(north[n]) <= 90.001 && std::abs(east[n]) <= 720)) continue;
        const Corner own{to_units(east[n]), to_units(std::clamp(north[n], -90.0, 90.0))};
        if (page.corners.size() == start || own != page.corners.back()) page.corners.push_back(own);
      }
      if (page.corners.size() > start && page.corners.back() == page.corners[start])
        page.corners.pop_back();
      if (page.corners.size() < start + 3) page.corners.resize(start);
      page.starts.push_back(static_cast<std::uint32_t>(page.corners.size()));
    }
  }
  page.corners.shrink_to_fit();
  return page;
}

std::span<const MeshCells::Corner> MeshCells::polygon(Index cell) const {
  const Page& page = pages_[cell / kPageCells];
  const std::uint32_t* start = &page.starts[cell % kPageCells];
  return {page.corners.data() + start[0], start[1] - start[0]};
}

MeshCells::Extent MeshCells::extent_of(std::span<const Corner> polygon) {
  std::int32_t west = 0;
  std::int32_t east = 0;
  std::int32_t south = polygon[0].north;
  std::int32_t north = south;
  for (const Corner corner : polygon.subspan(1)) {
    const std::int32_t ahead = eastwards(polygon[0].east, corner.east);
    west = std::min(west, ahead);
    east = std::max(east, ahead);
    south = std::min(south, corner.north);
    north = std::max(north, corner.north);
  }
  const double width = static_cast<double>(east) - west;
  const auto extent = [](double left, double right, double low, double high) {
    return Extent{static_cast<float>(left - kSlack), static_cast<float>(right + kSlack),
                  static_cast<float>(low - kSlack), static_cast<float>(high + kSlack)};
  };
  // A polygon that spans this much longitude may contain a pole.
  if (width >= kTurn / 4) {
    return extent(-kTurn / 2, kTurn / 2, south < 0 ? -kTurn / 4 : south,
                  north > 0 ? kTurn / 4 : north);
  }
  // A great circle bulges towards the pole by less than an eighth of its width squared, in radians.
  const double bulge = width * width * (2 * std::numbers::pi / kTurn / 8);
  const double first = polygon[0].east;
  return extent(first + west, first + east, south - bulge, north + bulge);
}

/// Sorts the cells along a Z-shaped curve through the range that the cells cover.
void MeshCells::sort_cells() {
  Extent range;
  for (const Page& page : pages_) {
    for (std::size_t n = 0; n < page.corners.size(); n += 61) {
      const auto east = static_cast<float>(page.corners[n].east);
      const auto north = static_cast<float>(page.corners[n].north);
      range.add({east, east, north, north});
    }
  }
  const double scale = 65535 / std::max({range.east - range.west, range.north - range.south, 1.0F});
  const auto bits = [&](double units) {
    return spread_bits(static_cast<std::uint64_t>(std::clamp(units * scale, 0.0, 65535.0)));
  };
  std::vector<std::uint64_t> keys(size_, UINT64_MAX);
  in_parallel(size_, [&](Range cells) {
    for (Index cell = cells.begin; cell < cells.end(); ++cell) {
      const std::span<const Corner> own = polygon(cell);
      if (own.empty()) continue;
      const double east = own[0].east;
      const double north = own[0].north;
      keys[cell] = (bits(east - range.west) | bits(north - range.south) << 1) << 32 |
                   static_cast<std::uint64_t>(cell);
    }
  });
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  order_.resize(std::ranges::lower_bound(keys, UINT64_MAX) - keys.begin());
  for (std::size_t n = 0; n < order_.size(); ++n) order_[n] = static_cast<std::uint32_t>(keys[n]);
}

void MeshCells::grow_tree() {
  const Index placed = std::ssize(order_);
  std::vector<Extent> leaves(std::max<Index>((placed + kLeafCells - 1) / kLeafCells, 1));
  in_parallel(std::ssize(leaves), [&](Range part) {
    for (Index n = part.begin * kLeafCells; n < std::min(part.end() * kLeafCells, placed); ++n)
      leaves[n / kLeafCells].add(extent_of(polygon(order_[n])));
  });
  levels_.push_back(std::move(leaves));
  while (levels_.back().size() > 1) {
    const std::vector<Extent>& below = levels_.back();
    std::vector<Extent> level((below.size() + kBranches - 1) / kBranches);
    for (std::size_t n = 0; n < below.size(); ++n) level[n / kBranches].add(below[n]);
    levels_.push_back(std::move(level));
  }
}

template <class Accept>
bool MeshCells::search_below(const Extent& box, const Accept& accept, std::size_t level,
                             Index node) const {
  if (level == 0) {
    for (Index n = node * kLeafCells; n < std::min((node + 1) * kLeafCells, std::ssize(order_));
         ++n) {
      if (extent_of(polygon(order_[n])).meets(box) && accept(order_[n])) return true;
    }
    return false;
  }
  const std::vector<Extent>& below = levels_[level - 1];
  for (Index n = node * kBranches; n < std::min((node + 1) * kBranches, std::ssize(below)); ++n) {
    if (below[n].meets(box) && search_below(box, accept, level - 1, n)) return true;
  }
  return false;
}

template <class Accept>
bool MeshCells::search(const Extent& box, const Accept& accept) const {
  return std::ranges::any_of(std::array{0.0F, -0x1p32F, 0x1p32F}, [&](float turns) {
    const Extent turned{box.west + turns, box.east + turns, box.south, box.north};
    return levels_.back()[0].meets(turned) && search_below(turned, accept, levels_.size() - 1, 0);
  });
}

GeoLine MeshCells::some_corners() const {
  GeoLine places;
  for (std::size_t n = 0; n < order_.size(); n += 1 + order_.size() / 100'000) {
    for (const Corner corner : polygon(order_[n]))
      places.push_back({corner.east / kUnitsADegree, corner.north / kUnitsADegree});
  }
  return places;
}

void MeshCells::corners(Index cell, std::vector<Vector>& out) const {
  out.clear();
  for (const Corner corner : polygon(cell))
    out.push_back(to_vector({corner.east / kUnitsADegree, corner.north / kUnitsADegree}));
}

Index MeshCells::find(const Vector& point, Cursor& cursor) const {
  if (cursor.cell >= 0 && polygon_holds(cursor.corners, point)) return cursor.cell;
  const LonLat place = to_lon_lat(point);
  const auto east = static_cast<float>(place.longitude * kUnitsADegree);
  const auto north = static_cast<float>(place.latitude * kUnitsADegree);
  const Index tried = cursor.cell;
  const bool found = search({east, east, north, north}, [&](Index cell) {
    if (cell == tried) return false;
    cursor.cell = cell;
    corners(cell, cursor.corners);
    return polygon_holds(cursor.corners, point);
  });
  return found ? cursor.cell : -1;
}

std::vector<Index> MeshCells::meeting_at(Index cell, std::size_t corner) const {
  const std::span<const Corner> own = polygon(cell);
  const Corner at = own[corner];
  const double shrink = std::cos(at.north / kUnitsADegree * kDegree);
  const auto distance = [&](Corner other) {
    return std::max(std::abs(eastwards(at.east, other.east) * shrink),
                    std::abs(static_cast<double>(other.north) - at.north));
  };
  // Files that list the corners of each cell apart may round them differently.
  const double side = std::min(distance(own[(corner + 1) % own.size()]),
                               distance(own[(corner + own.size() - 1) % own.size()]));
  const double reach = std::min(kSlack, side / 4);
  const auto east = static_cast<float>(at.east);
  const auto north = static_cast<float>(at.north);
  const auto wide = static_cast<float>(std::min(reach / shrink, kTurn / 2));
  std::vector<Index> cells;
  search({east - wide, east + wide, north, north}, [&](Index other) {
    if (std::ranges::any_of(polygon(other), [&](Corner its) { return distance(its) <= reach; }))
      cells.push_back(other);
    return false;
  });
  std::ranges::sort(cells);
  cells.erase(std::ranges::unique(cells).begin(), cells.end());
  return cells;
}

}  // namespace sounder
