#include "core/cpu/change/cpu_change.h"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/cpu/change/pair_sweep.h"
#include "core/cpu/change/theil_sen.h"

namespace sounder::cpu {
namespace {

using change::Finding;
using change::kBlockSide;
using Findings = std::vector<Finding>;

int threads() { return tbb::this_task_arena::max_concurrency(); }

void append(Findings& all, const std::vector<Findings>& parts) {
  for (const Findings& part : parts) all.insert(all.end(), part.begin(), part.end());
}

/// Takes the pairs of frames from the longest span down. Pairs with the same span are independent.
class Sweep final : public change::RegionSweep {
 public:
  Sweep(BufferPtr values, const change::RegionTile& tile)
      : values_(std::move(values)),
        tile_(tile),
        blocks_((tile.right - tile.left + kBlockSide - 1) / kBlockSide),
        span_(tile.test.longest_span(tile.frames)),
        outer_(Index{blocks_} * tile.frames),
        own_(outer_.size()) {}

  double step(Findings& found) override {
    constexpr Index kStripCells = Index{1} << 23;  // for each thread
    const int pairs = tile_.frames - span_;
    const int tasks = pairs * blocks_;
    const Index cost = Index{tile_.rows} * tile_.columns / blocks_ * tile_.test.height;
    const int count = std::min<Index>(tasks - done_, threads() * (1 + kStripCells / cost));
    std::vector<Findings> parts(count);
    tbb::parallel_for(tbb::blocked_range(done_, done_ + count), [&](const auto& range) {
      std::optional<PairSweep> sweep;
      for (int task = range.begin(); task < range.end(); ++task) {
        const int block = task / pairs;
        const int frame = task % pairs;
        if (!sweep || frame == 0) sweep.emplace(*values_, tile_, tile_.left + block * kBlockSide);
        const Index at = Index{block} * tile_.frames + frame;
        own_[at] = sweep->run(frame, span_, {outer_[frame > 0 ? at - 1 : at], outer_[at]},
                              parts[task - done_]);
      }
    });
    append(found, parts);
    done_ += count;
    const double share = std::lerp(share_beyond(tile_, span_), share_beyond(tile_, span_ - 1),
                                   static_cast<double>(done_) / tasks);
    if (done_ == tasks) {
      outer_.swap(own_);
      done_ = 0;
      --span_;
    }
    return share;
  }

 private:
  BufferPtr values_;
  change::RegionTile tile_;
  int blocks_;
  int span_;
  int done_ = 0;
  /// The frontiers, by block and first frame: `outer_` for the span that is one longer, and `own_`
  /// for the current span.
  std::vector<Frontier> outer_, own_;
};

template <class T>
void fit_cells(const T* values, const change::TrendTile& tile, Index begin, Index end) {
  TheilSen<T> history;
  for (Index cell = begin; cell < end; ++cell) {
    history.clear();
    for (int frame = 0; frame < tile.frames; ++frame) {
      const T value = values[frame * tile.cells + cell];
      if (kernel::present(value)) history.add(value, tile.years[frame]);
    }
    const auto [slope, p] = history.fit();
    tile.slopes[cell] = slope;
    tile.p[cell] = p;
  }
}

class CpuChange final : public change::Kernels {
 public:
  int tile_blocks(const change::RegionTest& /*test*/, int frames) const override {
    // Enough pairs for all threads, and otherwise as few results at once as can be.
    return std::clamp(4 * threads() / frames, 1, 16);
  }

  std::unique_ptr<change::RegionSweep> sweep(BufferPtr values,
                                             const change::RegionTile& tile) override {
    return std::make_unique<Sweep>(std::move(values), tile);
  }

  Index path_cells() const override { return Index{threads()} << 19; }

  Findings find_paths(const Buffer& values, const change::PathTile& tile) override {
    const int batch = 1 + (1 << 14) / tile.samples;
    std::vector<Findings> parts((tile.lines + batch - 1) / batch);
    tbb::parallel_for(0, static_cast<int>(parts.size()), [&](int part) {
      std::vector<change::Tail> tails(tile.samples);
      for (int line = part * batch; line < std::min(tile.lines, (part + 1) * batch); ++line) {
        const int count = change::with_values(values, [&](const auto* own) {
          return change::find_line_paths(own, tile, line, tails.data(), 1);
        });
        for (int k = 0; k < count; ++k) parts[part].push_back(path_finding(tile, line, tails[k]));
      }
    });
    Findings found;
    append(found, parts);
    return found;
  }

  std::vector<std::uint64_t> count_steps(const Buffer& values, const change::PathTile& tile,
                                         std::uint64_t prefix, int shift) override {
    using Counts = std::vector<std::uint64_t>;
    tbb::combinable<Counts> parts([] { return Counts(change::kStepBins); });
    tbb::parallel_for(tbb::blocked_range(0, tile.lines * tile.samples), [&](const auto& range) {
      Counts& counts = parts.local();
      change::with_values(values, [&](const auto* own) {
        for (int cell = range.begin(); cell < range.end(); ++cell) {
          const int bin = change::step_bin(own, tile, cell, prefix, shift);
          if (bin >= 0) ++counts[bin];
        }
      });
    });
    Counts all(change::kStepBins);
    parts.combine_each([&](const Counts& part) {
      std::transform(part.begin(), part.end(), all.begin(), all.begin(), std::plus());
    });
    return all;
  }

  Index trend_cells(Index frames) const override {
    // The second limit is for histories on a straight line, of which all pairs must be listed.
    return threads() * std::min((Index{1} << 17) / frames, (Index{1} << 25) / (frames * frames));
  }

  void fit_trends(const Buffer& values, const change::TrendTile& tile, Range cells) override {
    tbb::parallel_for(tbb::blocked_range(cells.begin, cells.end()), [&](const auto& range) {
      change::with_values(
          values, [&](const auto* own) { fit_cells(own, tile, range.begin(), range.end()); });
    });
  }

  void examine(const Buffer& values, const change::Examination& examination, Range cells) override {
    tbb::parallel_for(tbb::blocked_range(cells.begin, cells.end()), [&](const auto& range) {
      std::vector<double> room(examination.frames.count);
      change::with_values(values, [&](const auto* own) {
        for (Index cell = range.begin(); cell < range.end(); ++cell)
          examination(own, cell, room.data(), 1);
      });
    });
  }

  void fold(const Buffer& values, int frames, const double* weights, Buffer& out,
            Index offset) override {
    const Index cells = values.size() / frames;
    change::with_values(values, [&]<class T>(const T* own) {
      T* folded = static_cast<T*>(out.data()) + offset;
      tbb::parallel_for(Index{0}, cells, [&](Index cell) {
        folded[cell] = change::fold_frames(own + cell, frames, cells, weights);
      });
    });
  }
};

}  // namespace

std::unique_ptr<change::Kernels> make_change_kernels() { return std::make_unique<CpuChange>(); }

}  // namespace sounder::cpu
