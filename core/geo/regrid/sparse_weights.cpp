#include "core/geo/regrid/sparse_weights.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "core/base/error.h"

namespace sounder {

SparseWeights SparseWeights::of_targets(std::span<const Index> wanted) const {
  SparseWeights part;
  for (const Index target : wanted) {
    const Range own = target < 0 ? Range{} : entries(target);
    for (Index e = own.begin; e < own.end(); ++e) part.add(sources[e], values[e]);
    part.end_target();
  }
  return part;
}

SparseWeights SparseWeights::transposed(Index count) const {
  SparseWeights turned{std::vector<kernel::I64>(count + 1), sources, values};
  for (const Index source : sources) ++turned.starts[source + 1];
  std::partial_sum(turned.starts.begin(), turned.starts.end(), turned.starts.begin());
  std::vector<kernel::I64> next = turned.starts;
  for (Index target = 0; target < targets(); ++target) {
    for (Index e = starts[target]; e < starts[target + 1]; ++e) {
      const Index place = next[sources[e]]++;
      turned.sources[place] = target;
      turned.values[place] = values[e];
    }
  }
  return turned;
}

std::vector<Index> SparseWeights::renumber() {
  std::vector<Index> used(sources.begin(), sources.end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (kernel::I64& source : sources)
    source = std::ranges::lower_bound(used, source) - used.begin();
  return used;
}

SparseWeights picking_weights(std::span<const Index> sources) {
  SparseWeights weights;
  for (const Index source : sources) {
    if (source >= 0) weights.add(source, 1);
    weights.end_target();
  }
  return weights;
}

void WorkProgress::take(std::int64_t bytes) {
  if (bytes_left.fetch_sub(bytes) >= bytes) return;
  throw UsageError(
      "the weights between these grids don't fit in --memory-limit; raise it, or regrid from a "
      "coarser or smaller grid");
}

SparseWeights weights_in_parts(Index count, WorkProgress& progress,
                               const std::function<SparseWeights(Index)>& make) {
  std::vector<SparseWeights> parts(count);
  std::atomic<Index> done{0};
  tbb::parallel_for(Index{0}, count, [&](Index n) {
    if (progress.stop.stop_requested()) throw Cancelled();
    parts[n] = make(n);
    parts[n].sources.shrink_to_fit();
    parts[n].values.shrink_to_fit();
    // Joining or transposing them takes as much again.
    progress.take(2 * (16 * std::ssize(parts[n].sources) + 8 * parts[n].targets()));
    progress.share = static_cast<double>(++done) / static_cast<double>(count);
  });
  std::size_t entries = 0;
  Index targets = 0;
  for (const SparseWeights& part : parts) {
    entries += part.sources.size();
    targets += part.targets();
  }
  SparseWeights all;
  all.starts.reserve(1 + targets);
  all.sources.reserve(entries);
  all.values.reserve(entries);
  for (SparseWeights& part : parts) {
    const Index before = std::ssize(all.sources);
    for (Index n = 1; n <= part.targets(); ++n) all.starts.push_back(before + part.starts[n]);
    all.sources.insert(all.sources.end(), part.sources.begin(), part.sources.end());
    all.values.insert(all.values.end(), part.values.begin(), part.values.end());
    part = {};
  }
  return all;
}

std::vector<Index> flat_indices(const Box& box, const Box& whole) {
  std::vector<Index> indices{0};
  for (std::size_t d = 0; d < box.size(); ++d) {
    std::vector<Index> finer;
    finer.reserve(indices.size() * box[d].count);
    for (const Index outer : indices) {
      for (Index i = box[d].begin; i < box[d].end(); ++i)
        finer.push_back(outer * whole[d].count + i - whole[d].begin);
    }
    indices = std::move(finer);
  }
  return indices;
}

}  // namespace sounder
