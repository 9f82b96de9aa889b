#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/change/kernels.h"
#include "core/change/sorter.h"
#include "core/change/tiles.h"
#include "core/compute/boxes.h"

namespace sounder::change {
namespace {

constexpr Index kMostFrames = 32768;
constexpr double kHighestRate = 1000;
/// Values are rounded to whole numbers of this many bits; to fewer where sums would overflow.
constexpr int kMostBits = 40;
constexpr int kFewestBits = 16;

/// Time, y and x among the series' axes. Where there is no y or x, the fastest others fill in.
std::vector<std::size_t> region_axes(const Series& series) {
  const Grid& grid = series.value->grid;
  const std::size_t time = series.require_time();
  if (grid.rank() < 3) {
    throw UsageError(fmt::format("regions need frames with two dimensions, and {} is {}",
                                 series.name, grid.describe()));
  }
  const auto find = [&](Role role) {
    return grid.find(role) ? grid.position(grid.find(role)->name) : std::nullopt;
  };
  std::optional<std::size_t> y = find(Role::y);
  std::optional<std::size_t> x = find(Role::x);
  for (std::size_t d = grid.rank(); d-- > 0 && !(x && y);) {
    if (d != time && d != x && d != y) (x ? y : x) = d;
  }
  return {time, *y, *x};
}

RegionTest test_of(const RegionRule& rule, const Space& space) {
  const Index frames = space.box[space.spanned[0]].count;
  if (!(rule.rate >= 0 && rule.rate <= kHighestRate)) {
    throw UsageError(fmt::format("the rate must lie between 0 and {}", kHighestRate));
  }
  const auto [p, q] = as_fraction(rule.rate);
  const bool increase = rule.direction == Direction::increase;
  if (!increase && p >= q) {
    throw UsageError(
        fmt::format("a rate of {:g} can never be met: it is the share that a region loses in each "
                    "frame, and none loses more than all. For 10%, give 0.1",
                    rule.rate));
  }
  const Index height = std::min<Index>(rule.height, space.box[space.spanned[1]].count);
  const Index width = std::min<Index>(rule.width, space.box[space.spanned[2]].count);
  if (std::min(height, width) < 1 || std::max(height, width) > kLargestSide) {
    throw UsageError(fmt::format("a region's sides may be 1 to {} cells", kLargestSide));
  }
  if (frames > kMostFrames) {
    throw UsageError(fmt::format("regions take up to {} frames; use a composite", kMostFrames));
  }
  return {static_cast<int>(height), static_cast<int>(width), increase, p, q, 1};
}

/// The most levels to a unit with which the gain of a strip across a block fits in 63 bits.
double levels_for(const RegionTest& test, int frames, double highest) {
  const auto bits_of = [](Index n) { return static_cast<int>(std::bit_width(std::uint64_t(n))); };
  const Index weight = std::max(test.q, -test.weight_before(test.longest_span(frames)));
  const int bits =
      std::min(kMostBits,
               63 - bits_of(weight) - bits_of(Index{test.height} * (kBlockSide + 2 * test.width)));
  if (bits < kFewestBits) {
    throw UsageError("sums can't be exact at that rate and size; give the rate in fewer digits");
  }
  int exponent = 0;
  std::frexp(std::max(highest, 0.0), &exponent);
  return std::ldexp(1, std::min(bits - exponent, 1000));
}

/// Whether the session has room to sweep a core of that size.
bool fits(const Session& session, const Space& space, const RegionTest& test, Precision precision,
          Index rows, Index columns) {
  const auto length = [&](int k) { return space.box[space.spanned[k]].count; };
  const Index cells = length(0) * std::min(length(1), rows + Index{2} * test.height) *
                      std::min(length(2), columns + Index{2} * test.width);
  const Backend& backend = session.backend();
  if (backend.location() == Buffer::Location::host)
    return cells * size_of(precision) <= session.room() / 2;
  // A device keeps two widths for every strip and column, and two tables of sums.
  return cells * (size_of(precision) + std::size_t{4} * test.height + 16) <=
         backend.capacity() / 10;
}

/// The tile itself; or, if its frames don't fit in memory, smaller rectangles that make it up.
std::vector<Box> cores_of(const Session& session, const Space& space, const RegionTest& test,
                          Precision precision, const Box& tile) {
  const std::size_t y = space.spanned[1];
  const std::size_t x = space.spanned[2];
  if (fits(session, space, test, precision, tile[y].count, tile[x].count)) return {tile};
  // Any smaller, and they would be little but halo.
  const Index least = std::max({8, test.height, test.width});
  Index rows = kBlockSide;
  Index columns = kBlockSide;
  // Long rows are read faster.
  while (std::max(rows, columns) > least && !fits(session, space, test, precision, rows, columns))
    (rows >= columns || rows > 8 * least ? rows : columns) /= 2;
  std::vector<Box> cores;
  Box core = tile;
  for (Index top = tile[y].begin; top < tile[y].end(); top += rows) {
    for (Index left = tile[x].begin; left < tile[x].end(); left += columns) {
      core[y] = {top, std::min(rows, tile[y].end() - top)};
      core[x] = {left, std::min(columns, tile[x].end() - left)};
      cores.push_back(core);
    }
  }
  return cores;
}

/// A tile's cells with its halo, which end with time, y and x; and what the kernels make of them.
std::pair<Cells, RegionTile> with_halo(const Space& space, const RegionTest& test,
                                       const Box& core) {
  const std::size_t t = space.spanned[0];
  const std::size_t y = space.spanned[1];
  const std::size_t x = space.spanned[2];
  Box box = core;
  box[y] = widened(core[y], test.height - 1, space.box[y]);
  box[x] = widened(core[x], test.width - 1, space.box[x]);
  const std::vector<Index> strides = space.strides();
  const Index origin = offset_of(box, space.box);
  std::vector<std::size_t> order;
  for (std::size_t d = 0; d < box.size(); ++d) {
    if (d != t && d != y && d != x) order.push_back(d);
  }
  order.insert(order.end(), {t, y, x});
  Cells cells;
  for (const std::size_t d : order) {
    cells.grid.axes.push_back(space.grid.axes[d]);
    cells.box.push_back(box[d]);
  }
  const auto small = [](Index n) { return static_cast<int>(n); };
  return {cells,
          {test, small(box[t].count), small(box[y].count), small(box[x].count),
           small(core[y].begin - box[y].begin), small(core[y].end() - box[y].begin),
           small(core[x].begin - box[x].begin), small(core[x].end() - box[x].begin), origin,
           strides[t], strides[y], strides[x]}};
}

std::function<Request(const Box&)> tile_input(const Expr& value, const Space& space,
                                              const RegionTest& test) {
  return
      [=](const Box& core) { return Request::values(with_halo(space, test, core).first, value); };
}

Task<std::uint64_t> search_tile(Session& session, Expr value, Space space, RegionTest test,
                                Box tile, Interval progress, Sink sink) {
  const std::vector<Box> cores = cores_of(session, space, test, value->precision, tile);
  const auto input = tile_input(value, space, test);
  Lookahead lookahead = walk_tiles(session, cores, input);
  RegionSorter sorter(space, session.room() / 2);
  std::uint64_t present = 0;
  for (std::size_t c = 0; c < cores.size(); ++c) {
    lookahead.reach(c);
    const auto pending = session.ask_once(input(cores[c]));
    const Result values = co_await pending;
    if (values.moments.count == 0) continue;
    present += values.moments.count;
    const auto sweep = session.backend().kernels<Kernels>().sweep(
        values.buffer, with_halo(space, test, cores[c]).second);
    for (double share = 0; share < 1;) {
      share = sweep->step(sorter.found());
      sorter.make_room();
      session.report(
          std::lerp(progress.low, progress.high,
                    (static_cast<double>(c) + share) / static_cast<double>(cores.size())));
      co_await session.pause();
    }
  }
  co_await sorter.stream_findings(session, sink);
  co_return present;
}

/// The moments of the values. If the search's boxes will stay in memory, it reads those same boxes,
/// so that the search finds them there.
Task<Moments> survey(Session& session, const Plan& plan, Expr value) {
  const Cells all{plan.space.grid, plan.space.box, nullptr};
  const bool stays =
      plan.input && session.backend().crew() == nullptr &&
      2 * cell_count(all.box) * size_of(value->precision) <= session.blocks().budget();
  if (!stays) {
    const auto pending = session.ask(Request::moments(all, value));
    co_return (co_await pending).moments;
  }
  Lookahead lookahead = walk_tiles(session, plan.tiles, plan.input);
  Moments seen{};
  for (std::size_t t = 0; t < plan.tiles.size(); ++t) {
    lookahead.reach(t);
    const auto pending = session.ask(Request::moments(plan.input(plan.tiles[t]).cells, value));
    seen.merge((co_await pending).moments);
  }
  co_return seen;
}

}  // namespace

Task<Plan> make_plan(Session& session, Series series, RegionRule rule, std::optional<Share> share) {
  const Cells all = series.cells();
  Plan plan{series, {all.grid, all.box, region_axes(series)}};
  if (cell_count(all.box) == 0) series.require_values(0);
  series.require_forwards(plan.space.spanned[0]);
  RegionTest test = test_of(rule, plan.space);
  const auto frames = static_cast<int>(all.box[plan.space.spanned[0]].count);
  const Expr value = co_await series.resolved(session);
  const auto has_room = [&](Index blocks) {
    return fits(session, plan.space, test, value->precision, kBlockSide, blocks * kBlockSide);
  };
  const Box within = share ? share->cells : plan.space.box;
  // A tile is one row of blocks.
  Index blocks = std::min<Index>(session.backend().kernels<Kernels>().tile_blocks(test, frames),
                                 1 + (within[plan.space.spanned[2]].count - 1) / kBlockSide);
  while (blocks > 1 && !has_room(blocks)) --blocks;
  plan.tiles = cut_blocks(plan.space, within, blocks);
  if (has_room(blocks)) plan.input = tile_input(value, plan.space, test);

  if (share) {
    plan.step = share->step;
  } else {
    const Moments seen = co_await survey(session, plan, value);
    series.require_values(seen.count);
    plan.step = 1 / levels_for(test, frames, seen.max());
    if (seen.max() <= 0) {
      plan.notices.push_back(
          fmt::format("{} has no value above 0, and negative values count as 0.", series.name));
    } else if (plan.step > 1) {
      plan.notices.push_back(
          fmt::format("{} reaches {:g}, so its values are rounded to steps of {:g}. If that is a "
                      "fill value, mark it as missing.",
                      series.name, seen.max(), plan.step));
    }
  }
  test.levels = 1 / plan.step;
  plan.stream_findings = [value, space = plan.space, test](Session& own, Box tile,
                                                           Interval progress, Sink sink) {
    return search_tile(own, value, space, test, std::move(tile), progress, std::move(sink));
  };
  co_return plan;
}

}  // namespace sounder::change
