#include "core/cpu/cpu_space.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <utility>

// Counting bits is a library call in the first x86-64 instruction set. Clang can't inline into
// clones by force.
#if defined(__x86_64__) && !defined(__clang__)
#define SOUNDER_CLONED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define SOUNDER_CLONED
#endif

namespace sounder::cpu {
namespace {

using kernel::kWordBits;
using kernel::U32;

constexpr std::array<U32, kWordBits> kBits = [] {
  std::array<U32, kWordBits> bits{};
  for (int b = 0; b < kWordBits; ++b) bits[b] = 1U << b;
  return bits;
}();

template <class T>
kernel::Signs signs_of(const T* values, T level) {
  U32 above = 0;
  U32 present = 0;
  // Left as a loop, it vectorises.
#pragma GCC unroll 4
  for (int b = 0; b < kWordBits; ++b) {
    above |= kBits[b] & -static_cast<U32>(values[b] >= level);
    present |= kBits[b] & -static_cast<U32>(kernel::present(values[b]));
  }
  return {above, present};
}

template <class T>
void classify(const kernel::Words& words, T level, Index first, Index end) {
  const kernel::Points& points = words.points;
  const kernel::Words::Place start = words.place(first);
  int j = start.j;
  int k = start.k;
  const T* row = points.row<T>(j, k);
  auto i = static_cast<int>(start.word * kWordBits);
  for (Index at = first; at < end; ++at) {
    if (i + kWordBits <= points.columns) {
      words.signs[at] = signs_of(row + i, level);
    } else {
      std::array<T, kWordBits> rest;
      rest.fill(kernel::missing<T>());
      std::copy(row + i, row + points.columns, rest.begin());
      if (points.columns < points.size[0]) rest[points.columns - i] = row[0];
      words.signs[at] = signs_of(rest.data(), level);
    }
    i += kWordBits;
    if (i < points.size[0] || at + 1 == end) continue;
    i = 0;
    if (++j == points.size[1]) {
      j = 0;
      ++k;
    }
    row = points.row<T>(j, k);
  }
}

void run_items(const kernel::Classify step, Index first, Index end) {
  if (step.words.points.element == Element::f32) {
    classify(step.words, static_cast<float>(step.level), first, end);
  } else {
    classify(step.words, step.level, first, end);
  }
}

/// The step is a copy, so that no store can alias it.
template <class Step>
void run_items(const Step step, Index first, Index end) {
  for (Index at = first; at < end; ++at) step(at);
}

/// With this many kinds, std::visit would call through a table, and so leave the clones.
template <std::size_t... kinds>
void run_kind(const SpaceStep& step, Index first, Index end,
              std::index_sequence<kinds...> /*all*/) {
  ((step.index() == kinds ? run_items(std::get<kinds>(step), first, end) : void()), ...);
}

SOUNDER_CLONED void run_range(const SpaceStep& step, Index first, Index end) {
  run_kind(step, first, end, std::make_index_sequence<std::variant_size_v<SpaceStep>>());
}

class CpuSpaceKernels final : public SpaceKernels {
 public:
  void run(const SpaceStep& step, Range items) override {
    tbb::parallel_for(tbb::blocked_range<Index>(items.begin, items.end(), 256),
                      [&](const auto& range) { run_range(step, range.begin(), range.end()); });
  }

  kernel::Counts accumulate(kernel::Counts* counts, Index size) override {
    kernel::Counts sum{0, 0};
    for (Index at = 0; at < size; ++at)
      sum = kernel::AddCounts()(sum, std::exchange(counts[at], sum));
    return sum;
  }

  std::uint64_t answer(const std::function<SpaceStep(void*)>& step, Index items) override {
    kernel::U64 scratch = ~kernel::U64{0};
    run(step(&scratch), {0, items});
    return scratch;
  }
};

}  // namespace

std::unique_ptr<SpaceKernels> make_space_kernels() { return std::make_unique<CpuSpaceKernels>(); }

}  // namespace sounder::cpu
