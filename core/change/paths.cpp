#include "core/change/paths.h"

#include <fmt/core.h>

#include <cmath>

#include "core/base/text.h"
#include "core/change/kernels.h"
#include "core/change/sorter.h"
#include "core/change/step_rank.h"
#include "core/change/tiles.h"

namespace sounder::change {
namespace {

constexpr Index kLongestLine = Index{1} << 20;

int sign_of(Direction direction) { return direction == Direction::increase ? 1 : -1; }

std::vector<Box> cut_tiles(const Session& session, const Space& space, const Box& within) {
  // Every other cell may start a path, and those are gathered in a vector that grows.
  constexpr std::size_t kCellBytes = sizeof(double) + 3 * sizeof(Finding) / 2;
  return cut_lines(space, within,
                   std::min<Index>(session.backend().kernels<Kernels>().path_cells(),
                                   static_cast<Index>(session.room() / kCellBytes)));
}

/// `shared`, which holds the rule, for the lines of one tile.
PathTile tile_of(const Space& space, PathTile shared, const Box& tile) {
  const std::size_t along = space.spanned[0];
  shared.samples = static_cast<int>(tile[along].count);
  shared.lines = static_cast<int>(cell_count(tile) / shared.samples);
  shared.inner =
      static_cast<int>(cell_count({tile.begin() + static_cast<Index>(along) + 1, tile.end()}));
  shared.whole_inner = space.strides()[along];
  for (std::size_t d = 0; d < tile.size(); ++d) {
    if (d == along) continue;
    shared.first_line = shared.first_line * space.box[d].count + tile[d].begin - space.box[d].begin;
  }
  return shared;
}

std::function<Request(const Box&)> tile_input(const Expr& value, const Space& space) {
  return [value, grid = space.grid](const Box& tile) {
    return Request::values({grid, tile, nullptr}, value);
  };
}

/// The least of the largest `percent` of the steps in one direction; missing if none goes that way.
Task<double> rank_steps(Session& session, Expr value, Space space, Direction direction,
                        double percent) {
  const std::vector<Box> tiles = cut_tiles(session, space, space.box);
  const auto input = tile_input(value, space);
  StepRank rank(value->precision, percent);
  for (; !rank.is_settled(); rank.end_round()) {
    Lookahead lookahead = walk_tiles(session, tiles, input);
    for (std::size_t t = 0; t < tiles.size(); ++t) {
      session.report(rank.progress(static_cast<double>(t) / static_cast<double>(tiles.size())));
      lookahead.reach(t);
      const std::vector<std::uint64_t> counts = co_await count_steps(
          session, value, space, tiles[t], direction, rank.prefix(), rank.shift());
      rank.add(counts);
    }
  }
  co_return rank.step();
}

Task<std::uint64_t> search_tile(Session& session, Request input, PathTile tile, Interval progress,
                                Sink sink) {
  const auto pending = session.ask_once(input);
  const Result values = co_await pending;
  const std::vector<Finding> found =
      session.backend().kernels<Kernels>().find_paths(*values.buffer, tile);
  session.report(progress.high);
  co_await stream_findings(session, found, sink);
  co_return values.moments.count;
}

PathTile shared_part(const PathRule& rule) {
  if (!(rule.abrupt > 0 && (!rule.in_percent || rule.abrupt <= 100))) {
    throw UsageError("an abrupt step must be above 0 in either direction, or a share up to 100%");
  }
  if (!(rule.sameness >= 0 && rule.sameness <= 1)) {
    throw UsageError(fmt::format(
        "a sameness of {:g} {}: it runs from 0 up to 1, for a path whose steps are all abrupt",
        rule.sameness, rule.sameness > 1 ? "can never be met" : "has no meaning"));
  }
  const auto [p, q] = as_fraction(rule.sameness);
  return {.sign = sign_of(rule.direction),
          .abrupt = rule.abrupt,
          .p = static_cast<double>(p),
          .q = static_cast<double>(q)};
}

}  // namespace

Task<std::vector<std::uint64_t>> count_steps(Session& session, Expr value, Space space, Box tile,
                                             Direction direction, std::uint64_t prefix, int shift) {
  const PathTile lines = tile_of(space, {.sign = sign_of(direction)}, tile);
  const auto pending = session.ask_once(tile_input(value, space)(tile));
  const Result values = co_await pending;
  co_return session.backend().kernels<Kernels>().count_steps(*values.buffer, lines, prefix, shift);
}

std::size_t path_axis(const Series& series, const PathRule& rule) {
  const Grid& grid = series.value->grid;
  if (grid.rank() == 0) throw NothingToSearch(series.name + " is a single value, with no steps");
  if (rule.along.empty()) return series.time().value_or(grid.rank() - 1);
  if (const auto named = grid.position(rule.along)) return *named;
  if (const auto role = parse_role(rule.along); role && grid.find(*role)) {
    return grid.position(grid.find(*role)->name).value();
  }
  std::vector<std::string> names(grid.rank());
  for (std::size_t d = 0; d < names.size(); ++d) names[d] = grid.axes[d]->name;
  throw UsageError(fmt::format("{} ({}) has no dimension '{}'.{}", series.name, grid.describe(),
                               rule.along, suggest(rule.along, names)));
}

void set_abrupt(PathRule& rule, std::string_view text) {
  text = trim(text);
  rule.in_percent = text.ends_with('%');
  rule.abrupt = parse_number(text.substr(0, text.size() - (rule.in_percent ? 1 : 0))).value_or(NAN);
  if (std::isfinite(rule.abrupt)) return;
  throw UsageError(fmt::format("'{}' is no abrupt step. Write it like 0.15 or 20%.", text));
}

Task<Plan> make_plan(Session& session, Series series, PathRule rule, Scope within,
                     std::optional<Share> share) {
  const Cells all = series.cells();
  const std::size_t along = path_axis(series, rule);
  const std::string& name = all.grid.axes[along]->name;
  PathTile shared = shared_part(rule);
  if (cell_count(all.box) == 0) series.require_values(0);
  if (all.box[along].count < 2) {
    throw NothingToSearch(fmt::format("{} has only one {} along {}, and a path needs two",
                                      series.name, along == series.time() ? "frame" : "cell",
                                      name));
  }
  series.require_forwards(along);
  if (all.box[along].count > kLongestLine) throw UsageError("a line may have up to 2^20 samples");
  Plan plan{series, {all.grid, all.box, {along}}};
  const Expr value = co_await series.resolved(session);
  if (share) {
    shared.abrupt = share->step;
  } else if (rule.in_percent) {
    const std::function<Task<double>(Session&)> job = [=, space = plan.space](Session& own) {
      return rank_steps(own, value, space, rule.direction, rule.abrupt);
    };
    const Digest key = Digest::of("abrupt", series.key(), along, rule.direction, rule.abrupt);
    shared.abrupt = *co_await session.share<double>(key, 0, job);
    if (std::isnan(shared.abrupt)) {
      plan.notices.push_back(fmt::format("{} never {} along {}.", series.name,
                                         shared.sign > 0 ? "increases" : "decreases", name));
    }
  }
  plan.step = shared.abrupt;
  for (std::size_t d = 0; d < all.box.size(); ++d) {
    const auto own = within.find(all.grid.axes[d]->name);
    if (d != along && own != within.end()) plan.space.box[d] = own->second;
  }
  plan.tiles = cut_tiles(session, plan.space, share ? share->cells : plan.space.box);
  plan.input = tile_input(value, plan.space);
  plan.stream_findings = [input = plan.input, space = plan.space, shared](
                             Session& own, const Box& tile, Interval progress, Sink sink) {
    return search_tile(own, input(tile), tile_of(space, shared, tile), progress, std::move(sink));
  };
  co_return plan;
}

}  // namespace sounder::change
