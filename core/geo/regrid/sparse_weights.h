#pragma once

#include <atomic>
#include <functional>
#include <span>
#include <stop_token>

#include "core/data/types.h"
#include "core/kernel/regrid.h"

namespace sounder {

enum class RegridMethod : std::uint8_t { conservative, linear, nearest };

/// For each target, some sources with positive weights, which needn't add up to 1.
struct SparseWeights {
  /// Target i has the entries from `starts[i]` up to `starts[i + 1]`.
  std::vector<kernel::I64> starts{0};
  std::vector<kernel::I64> sources;
  std::vector<double> values;

  Index targets() const { return std::ssize(starts) - 1; }
  Range entries(Index target) const {
    return {starts[target], starts[target + 1] - starts[target]};
  }
  kernel::Weights for_kernel() const { return {starts.data(), sources.data(), values.data()}; }

  /// Adds an entry to the target that is being built.
  void add(Index source, double weight) {
    sources.push_back(source);
    values.push_back(weight);
  }
  void end_target() { starts.push_back(std::ssize(sources)); }

  /// The weights of the `wanted` targets, in that order. A negative number gives a target without
  /// sources.
  SparseWeights of_targets(std::span<const Index> wanted) const;
  /// With sources and targets exchanged. There are `count` sources.
  SparseWeights transposed(Index count) const;
  /// Gives the sources that it uses in ascending order, and replaces each by its place among them.
  std::vector<Index> renumber();
};

/// Each target takes the one source that `sources` gives, or none where that is negative.
SparseWeights picking_weights(std::span<const Index> sources);

/// Shared between a long computation and the thread that waits for it.
struct WorkProgress {
  std::stop_token stop;
  std::atomic<double> share{0};
  /// The memory that it may still take.
  std::atomic<std::int64_t> bytes_left{INT64_MAX};

  /// Subtracts from `bytes_left`. Throws UsageError if not that many are left.
  void take(std::int64_t bytes);
};

/// The weights of `count` parts, which `make` gives on several threads, joined in their order.
/// Throws Cancelled, and UsageError once they outgrow their memory.
SparseWeights weights_in_parts(Index count, WorkProgress& progress,
                               const std::function<SparseWeights(Index)>& make);

/// Where the cells of `box` stand among those of `whole`, in stored order.
std::vector<Index> flat_indices(const Box& box, const Box& whole);
/// The reverse for one cell: where it stands among those of `box`, or -1 if it lies outside.
inline Index index_in_box(const Box& box, Index flat, const Box& whole) {
  Index place = 0;
  Index stride = 1;
  for (std::size_t d = box.size(); d-- > 0; flat /= whole[d].count) {
    const Index along = (d == 0 ? flat : flat % whole[d].count) - box[d].begin;
    if (along < 0 || along >= box[d].count) return -1;
    place += along * stride;
    stride *= box[d].count;
  }
  return place;
}

}  // namespace sounder
