#pragma once

#include <span>

#include "core/change/finding.h"
#include "core/change/series.h"

namespace sounder::change {

/// The cells that were searched, which give findings their meaning.
struct Space {
  Grid grid;
  Box box;
  /// The axes along which a finding extends: a path's one, or a region's time, y and x.
  std::vector<std::size_t> spanned;

  bool holds_regions() const { return spanned.size() > 1; }
  /// Sets `cells` to those of a finding, in the grid's own indices.
  void locate(const Finding& finding, Box& cells) const;
  /// Offsets from one index of each axis to the next.
  std::vector<Index> strides() const;
};

using Sink = std::function<void(std::span<const Finding>)>;

struct TileResult {
  std::vector<Finding> findings;
  /// How many of the values that were read aren't missing.
  std::uint64_t present = 0;
};

/// A search, cut into tiles that can be done in any order, by any process that makes the same plan.
/// Their findings, one tile's after the other, come in an order that doesn't depend on the tiles.
struct Plan {
  Series series;
  Space space;
  /// The cells that each tile reports on. A tile also reads whatever halo it needs.
  std::vector<Box> tiles;
  /// Hands a tile's findings to the sink in order, holding no more than the session has room for.
  /// Gives how many values aren't missing, and reports its progress within the interval.
  std::function<Task<std::uint64_t>(Session&, Box tile, Interval progress, Sink)> stream_findings;
  /// If set, what a tile reads, so that this can be read ahead.
  std::function<Request(const Box& tile)> input;
  /// The least abrupt step of a path; or the step to which regions round the values.
  double step = 0;
  std::vector<std::string> notices;

  /// `stream_findings`, with all the findings at once.
  Task<TileResult> search(Session& session, Box tile, Interval progress) const;
};

/// A part of a search that was planned elsewhere. `step` is the plan's, since finding it takes all
/// the data.
struct Share {
  /// One of `cut_shares`.
  Box cells;
  double step = 0;
};

/// Cuts a search into parts of about that many cells, whose findings follow one another.
std::vector<Box> cut_shares(const Space& space, Index cells);

/// Regions come by blocks of `kBlockSide`, row after row, then by their corners' offsets.
/// With a `share`, the tiles cover just that. Both throw UsageError or NothingToSearch.
Task<Plan> make_plan(Session& session, Series series, RegionRule rule,
                     std::optional<Share> share = std::nullopt);
/// Paths come by line, then by start. Only the lines that pass through `within` are searched.
Task<Plan> make_plan(Session& session, Series series, PathRule rule, Scope within = {},
                     std::optional<Share> share = std::nullopt);

/// The axis that paths run along. Throws UsageError or NothingToSearch.
std::size_t path_axis(const Series& series, const PathRule& rule);

/// From "0.15" or "20%". Throws UsageError.
void set_abrupt(PathRule& rule, std::string_view text);

/// A sentence for a search that has found nothing.
std::string why_none(const Plan& plan);

/// Pours all tiles in turn, and gives how many values aren't missing.
Task<std::uint64_t> stream_all(Session& session, const Plan& plan, Sink sink);
/// Searches all tiles in turn, and gives the number of findings. Throws NothingToSearch if all
/// values are missing.
Task<std::uint64_t> run(Session& session, const Plan& plan, const Sink& sink);

}  // namespace sounder::change
