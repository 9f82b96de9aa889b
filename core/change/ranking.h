#pragma once

#include "core/change/plan.h"

namespace sounder::change {

/// Keeps the findings with the largest absolute changes. Of equal ones, the first in stored order.
class Largest {
 public:
  explicit Largest(std::size_t most) : most_(most) {}

  void add(std::span<const Finding> findings);
  /// The largest first.
  std::vector<Finding> finish() &&;

 private:
  void trim();

  std::size_t most_;
  std::vector<Finding> kept_;
  double least_ = 0;
};

/// What the window keeps of a search.
struct Ranking {
  static constexpr std::size_t kMostRows = 1 << 22;
  static constexpr std::size_t kMostDistinct = 1000;

  Plan plan;
  std::uint64_t count = 0;
  /// The largest changes, largest first.
  std::vector<Finding> rows;
  /// For regions: the numbers of the leading rows that don't overlap an earlier row in this list,
  /// and the coverage.
  std::vector<std::uint32_t> distinct;
  FieldPtr coverage;
};

using RankingPtr = std::shared_ptr<const Ranking>;

/// Searched once for all who ask. Throw what `make_plan` and `run` throw.
Task<RankingPtr> ranking(Session& session, Series series, RegionRule rule);
Task<RankingPtr> ranking(Session& session, Series series, PathRule rule);

/// Computed fields that count findings. That of regions needs a series with a time axis. That of
/// paths searches only the lines that are looked at.
FieldPtr coverage_field(const Series& series, const RegionRule& rule, std::string name);
FieldPtr coverage_field(const Series& series, const PathRule& rule, std::string name);

}  // namespace sounder::change
