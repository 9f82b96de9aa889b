#include "core/cpu/cpu_bundles.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/cpu/bundle_marks.h"
#include "core/cpu/bundle_sides.h"
#include "core/cpu/host_buffer.h"
#include "core/cpu/simd.h"
#include "core/cpu/tile_sort.h"

namespace sounder::cpu {
namespace {

using kernel::Mark;
using kernel::Picks;
using kernel::PlaneBounds;
using kernel::Side;
using kernel::U32;

template <class T>
std::shared_ptr<HostBuffer> room_for(Index count) {
  return std::make_shared<HostBuffer>(Element::word, (count * sizeof(T) + 3) / 4);
}

/// Calls `visit` with the ends of runs of up to `length` among `count` items, on all threads.
template <class Visit>
void for_runs(U32 count, U32 length, Visit visit) {
  tbb::parallel_for(U32{0}, count, length,
                    [&](U32 first) { visit(first, std::min(count, first + length)); });
}

template <class T>
void gather_as(const Picks& picks, const kernel::Addressing& input, T* out) {
  const T* data = static_cast<const T*>(input.data);
  for_runs(picks.count, 64, [&](U32 first, U32 end) {
    for (U32 pick = first; pick < end; ++pick) {
      const U32* numbers = picks.numbers_of(pick);
      T* own = out + Index{pick} * kBundleLength;
      if (!input.dense) {
        for (U32 i = 0; i < kBundleLength; ++i)
          own[i] = data[input.offset(numbers[i] & ~kernel::kPadding)];
        continue;
      }
      // Every value misses the cache, so values are prefetched one bundle ahead, and the cells'
      // numbers two bundles ahead.
      const U32* next = picks.numbers_of(std::min(pick + 1, end - 1));
      const U32* later = picks.numbers_of(std::min(pick + 2, end - 1));
      for (U32 i = 0; i < kBundleLength; i += 16) __builtin_prefetch(later + i);
      for (U32 i = 0; i < kBundleLength; ++i) {
        __builtin_prefetch(data + (next[i] & ~kernel::kPadding), 0, 2);
        own[i] = data[numbers[i] & ~kernel::kPadding];
      }
    }
  });
}

template <class T>
Moments moments_of_bundle(const Mark* marks, const T* values, const double* weights) {
  alignas(64) std::array<T, kBundleLength> kept;  // NOLINT(*-member-init)
  int selected = 0;
  for (U32 i = 0; i < kBundleLength; ++i) selected += kernel::is_selected(marks[i]) ? 1 : 0;
  if (selected == 0) return {};
  if (values == nullptr) return {.count = static_cast<kernel::U64>(selected)};
  for (U32 i = 0; i < kBundleLength; ++i) {
    const T value = values[i];
    kept[i] = kernel::is_selected(marks[i]) ? value : kernel::missing<T>();
  }
  return simd().of<T>().moments(kept.data(), weights, kBundleLength);
}

class CpuBundles final : public BundleKernels {
 public:
  int bundle_length() const override { return kBundleLength; }
  Index sweep_cells() const override { return Index{1} << 19; }

  BufferPtr find_tiles(const kernel::Tiling& tiling, const Buffer& x, const Buffer& y) override {
    return cpu::find_tiles(tiling, x, y);
  }
  void sort_by_tile(const Buffer& tiles, U32 tile_count, U32* numbers) override {
    cpu::sort_by_tile(tiles, tile_count, numbers);
  }
  void find_bounds(const U32* numbers, const Buffer& x, const Buffer& y,
                   PlaneBounds* bounds) override {
    cpu::find_bounds(numbers, x, y, bounds);
  }

  BufferPtr find_sides(const kernel::Ring& ring, const PlaneBounds* bounds, U32 count) override {
    const auto sides = room_for<Side>(count);
    for_runs(count, 4096, [&](U32 first, U32 end) {
      find_bundle_sides(ring, {bounds + first, bounds + end}, sides->as<Side>() + first);
    });
    return sides;
  }

  ChangedBundles list_changed(const Side* before, Side initial, const Side* after, U32 /*count*/,
                              const Buffer& firsts) override {
    const U32* first = data_of<U32>(firsts);
    std::vector<std::vector<U32>> lists(firsts.size() - 1);
    tbb::parallel_for(std::size_t{0}, lists.size(), [&](std::size_t block) {
      const bool may_skip = before != nullptr;
      for (U32 b = first[block], end = first[block + 1]; b < end; ++b) {
        while (may_skip && b + 8 < end && (eight_bytes(before + b) | eight_bytes(after + b)) == 0)
          b += 8;
        if (kernel::may_differ(before != nullptr ? before[b] : initial, after[b]))
          lists[block].push_back(b);
      }
    });
    std::vector<U32> starts{0};
    for (const std::vector<U32>& list : lists) starts.push_back(starts.back() + list.size());
    const auto all = room_for<U32>(starts.back());
    for (std::size_t block = 0; block < lists.size(); ++block)
      std::ranges::copy(lists[block], all->as<U32>() + starts[block]);
    return {all, starts};
  }

  void gather(const Picks& picks, const kernel::Addressing& input, bool wide, void* out) override {
    wide ? gather_as(picks, input, static_cast<double*>(out))
         : gather_as(picks, input, static_cast<float*>(out));
  }

  void copy_bundles(const Picks& picks, const Buffer& sorted, void* out) override {
    const std::size_t size = size_of(sorted.element());
    const std::size_t bytes = kBundleLength * size;
    const char* all = data_of<char>(sorted);
    for_runs(picks.count, 256, [&](U32 first, U32 end) {
      for (U32 pick = first; pick < end; ++pick) {
        const char* later = all + picks.start_of(std::min(pick + 4, end - 1)) * size;
        for (std::size_t at = 0; at < bytes; at += 64) __builtin_prefetch(later + at);
        std::memcpy(static_cast<char*>(out) + pick * bytes, all + picks.start_of(pick) * size,
                    bytes);
      }
    });
  }

  BufferPtr mark(const Picks& picks, const float* condition, U32* held) override {
    const auto marks = room_for<Mark>(picks.cells());
    for_runs(picks.count, 256, [&](U32 first, U32 end) {
      for (U32 pick = first; pick < end; ++pick) {
        __builtin_prefetch(held + picks.start_of(std::min(pick + 8, end - 1)) / 32);
        // Padding repeats the block's first cell, and only where a bundle ends.
        const U32* numbers = picks.numbers_of(pick);
        __builtin_prefetch(picks.numbers_of(std::min(pick + 8, end - 1)) + kBundleLength - 1);
        U32 real = kBundleLength;
        while (numbers[real - 1] == kernel::kPadding) --real;
        const U32 at = pick * kBundleLength;
        mark_bundle(condition + at, real, held + picks.start_of(pick) / 32, marks->as<Mark>() + at);
      }
    });
    return marks;
  }

  BufferPtr weights_at(const Mark* marks, U32 cells, Mark wanted, const double* weights) override {
    const auto kept =
        std::make_shared<HostBuffer>(weights != nullptr ? Element::f64 : Element::f32, cells);
    for_runs(cells, 1 << 15, [&](U32 first, U32 end) {
      if (weights == nullptr) {
        std::transform(marks + first, marks + end, kept->as<float>() + first,
                       [wanted](Mark mark) { return mark == wanted ? 1 : NAN; });
      } else {
        std::transform(marks + first, marks + end, weights + first, kept->as<double>() + first,
                       [wanted](Mark mark, double own) { return mark == wanted ? own : NAN; });
      }
    });
    return kept;
  }

  void sum_bundles(const Picks& picks, const Mark* marks, kernel::Gathered values,
                   const double* weights, Moments* table) override {
    for_runs(picks.count, 128, [&](U32 first, U32 end) {
      for (U32 pick = first; pick < end; ++pick) {
        const U32 at = pick * kBundleLength;
        const auto sum = [&]<class T>(const T* all) {
          return moments_of_bundle(marks + at, all != nullptr ? all + at : nullptr,
                                   weights != nullptr ? weights + at : nullptr);
        };
        table[picks.bundles[pick]] = values.wide ? sum(static_cast<const double*>(values.data))
                                                 : sum(static_cast<const float*>(values.data));
      }
    });
  }

  Moments merge_bundles(const Moments* table, const Side* sides, U32 count) override {
    return tbb::parallel_deterministic_reduce(
        tbb::blocked_range<U32>(0, count, 1 << 14), Moments{},
        [&](const auto& range, Moments moments) {
          for (U32 b = range.begin(); b < range.end(); ++b) {
            while (sides != nullptr && b + 8 < range.end() && eight_bytes(sides + b) == 0) b += 8;
            if (sides == nullptr || sides[b] != Side::outside) moments.merge(table[b]);
          }
          return moments;
        },
        [](Moments a, const Moments& b) {
          a.merge(b);
          return a;
        });
  }

  BufferPtr zeros(Index size) override {
    return std::make_shared<HostBuffer>(Element::count, size);
  }

  BufferPtr duplicate(const Buffer& buffer) override {
    const auto copy = std::make_shared<HostBuffer>(buffer.element(), buffer.size());
    buffer.read({0, buffer.size()}, copy->data());
    return copy;
  }

  void move_bins(const kernel::ExactBins& bins, const Mark* marks, U32 cells,
                 const kernel::GatheredAxis& x, const kernel::GatheredAxis& y,
                 const double* weights) override {
    for_runs(cells, 1 << 14, [&](U32 first, U32 end) {
      move_exact_bins(bins, marks, {first, end - first}, x, y, weights);
    });
  }

  BufferPtr read_bins(const kernel::ExactBins& bins, Element element) override {
    const auto copy = std::make_shared<HostBuffer>(element, bins.bins);
    if (element == Element::count) {
      std::memcpy(copy->data(), bins.sums, copy->bytes());
    } else {
      for_runs(bins.bins, 1 << 15, [bins, out = copy->as<double>()](U32 first, U32 end) {
        for (U32 bin = first; bin < end; ++bin) out[bin] = bins.weight_in(bin);
      });
    }
    return copy;
  }
};

}  // namespace

std::unique_ptr<BundleKernels> make_bundle_kernels() { return std::make_unique<CpuBundles>(); }

}  // namespace sounder::cpu
