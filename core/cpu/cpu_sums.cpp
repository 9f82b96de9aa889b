// Highway compiles this file once for each instruction set.

#include "core/cpu/cpu_sums.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/cpu_sums.cpp"
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sounder::cpu::HWY_NAMESPACE {
namespace {

using kernel::I64;

/// Adds each of `count` values to a sum of its own. With a `weight_step` of 0 they share a weight.
template <class T>
HWY_INLINE void add_each(const T* HWY_RESTRICT values, const double* HWY_RESTRICT weights,
                         I64 weight_step, I64 count, double* HWY_RESTRICT totals,
                         double* HWY_RESTRICT sums) {
  const auto add = [&](I64 n, double weight) HWY_ATTR {
    const double product = values[n] * weight;
    const bool counts = kernel::present(product);
    totals[n] += counts ? weight : 0;
    sums[n] += counts ? product : 0;
  };
  if (weights == nullptr) {
    for (I64 n = 0; n < count; ++n) add(n, 1);
  } else if (weight_step == 0) {
    for (I64 n = 0; n < count; ++n) add(n, *weights);
  } else {
    for (I64 n = 0; n < count; ++n) add(n, weights[n]);
  }
}

/// Lines that lie side by side, from number `first` of those of `o` up to `end`.
template <class T>
void add_across(const kernel::Reduce<T>& given, I64 o, I64 first, I64 end) {
  constexpr I64 kLines = 1024;
  const kernel::Reduce<T> step = given;
  alignas(64) std::array<double, kLines> totals;
  alignas(64) std::array<double, kLines> sums;
  for (; first < end; first += kLines) {
    const I64 count = std::min(kLines, end - first);
    const I64 line = o * step.lines.inner + first;
    if (step.is_first) {
      std::fill_n(totals.begin(), count, 0);
      std::fill_n(sums.begin(), count, 0);
    } else {
      for (I64 n = 0; n < count; ++n) {
        totals[n] = step.tallies[line + n].count;
        sums[n] = step.tallies[line + n].value;
      }
    }
    const double* weights = step.weights_of(o, first);
    for (int s = 0; s <= step.earlier_count; ++s) {
      for (I64 i = 0; i < step.lines.length; ++i) {
        add_each(step.slab(s) + step.lines.at(o, i, first),
                 weights == nullptr ? nullptr : weights + i * step.weight_step(),
                 step.weighted.inner - 1, count, totals.data(), sums.data());
      }
    }
    if (step.out != nullptr) {
      for (I64 n = 0; n < count; ++n) step.keep(line + n, {totals[n], sums[n], 0});
    } else {
      for (I64 n = 0; n < count; ++n) {
        step.tallies[line + n].count = totals[n];
        step.tallies[line + n].value = sums[n];
      }
    }
  }
}

/// The cells from `first` up to `end` of a line whose cells lie side by side.
template <class T>
kernel::Tally add_along(const kernel::Reduce<T>& step, I64 o, I64 first, I64 end) {
  constexpr I64 kLanes = 32;
  alignas(64) std::array<double, kLanes> totals{};
  alignas(64) std::array<double, kLanes> sums{};
  const T* values = step.in + step.lines.at(o, 0, 0);
  const double* weights = step.weights_of(o, 0);
  const I64 weight_step = step.weight_step();
  const auto add = [&](I64 count) HWY_ATTR {
    add_each(values + first, weights == nullptr ? nullptr : weights + first * weight_step,
             weight_step, count, totals.data(), sums.data());
  };
  for (; first + kLanes <= end; first += kLanes) add(kLanes);
  add(end - first);
  for (I64 half = kLanes / 2; half > 0; half /= 2) {
    for (I64 n = 0; n < half; ++n) {
      totals[n] += totals[n + half];
      sums[n] += sums[n + half];
    }
  }
  return {totals[0], sums[0], 0};
}

}  // namespace

void across_floats(const kernel::Reduce<float>& step, I64 o, I64 first, I64 end) {
  add_across(step, o, first, end);
}
void across_doubles(const kernel::Reduce<double>& step, I64 o, I64 first, I64 end) {
  add_across(step, o, first, end);
}
kernel::Tally along_floats(const kernel::Reduce<float>& step, I64 o, I64 first, I64 end) {
  return add_along(step, o, first, end);
}
kernel::Tally along_doubles(const kernel::Reduce<double>& step, I64 o, I64 first, I64 end) {
  return add_along(step, o, first, end);
}

}  // namespace sounder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sounder::cpu {

HWY_EXPORT(across_floats);
HWY_EXPORT(across_doubles);
HWY_EXPORT(along_floats);
HWY_EXPORT(along_doubles);

namespace {

using kernel::I64;

/// The cells that are worth a task. Longer lines are summed in segments of this length.
constexpr I64 kSegment = 1 << 15;

template <class T, class Across>
void sum_across(const kernel::Reduce<T>& step, Across across) {
  const I64 inner = step.lines.inner;
  const I64 grain = std::max<I64>(1024, kSegment / (step.lines.length + 1));
  const tbb::blocked_range<I64> all(0, step.lines.outer * inner, grain);
  tbb::parallel_for(all, [&](const auto& range) {
    for (I64 o = range.begin() / inner; o * inner < range.end(); ++o) {
      across(step, o, std::max<I64>(0, range.begin() - o * inner),
             std::min(inner, range.end() - o * inner));
    }
  });
}

template <class T, class Along>
void sum_along(const kernel::Reduce<T>& step, Along along) {
  const I64 length = step.lines.length;
  const I64 segments = (length + kSegment - 1) / kSegment;
  std::vector<kernel::Tally> parts(segments > 1 ? step.lines.outer * segments : 0);
  const auto add_up = [&](I64 o, const kernel::Tally* own) {
    kernel::Tally tally = step.before(o);
    for (I64 s = 0; s < segments; ++s) {
      tally.count += own[s].count;
      tally.value += own[s].value;
    }
    step.keep(o, tally);
  };
  const tbb::blocked_range<I64> all(0, step.lines.outer * segments, kSegment / length + 1);
  tbb::parallel_for(all, [&](const auto& range) {
    for (I64 n = range.begin(); n < range.end(); ++n) {
      const I64 first = n % segments * kSegment;
      const kernel::Tally own =
          along(step, n / segments, first, std::min(length, first + kSegment));
      if (segments == 1) {
        add_up(n, &own);
      } else {
        parts[n] = own;
      }
    }
  });
  for (I64 o = 0; segments > 1 && o < step.lines.outer; ++o) add_up(o, &parts[o * segments]);
}

}  // namespace

void sum_lines(const kernel::Reduce<float>& step) {
  if (step.lines.inner > 1) return sum_across(step, HWY_DYNAMIC_DISPATCH(across_floats));
  sum_along(step, HWY_DYNAMIC_DISPATCH(along_floats));
}

void sum_lines(const kernel::Reduce<double>& step) {
  if (step.lines.inner > 1) return sum_across(step, HWY_DYNAMIC_DISPATCH(across_doubles));
  sum_along(step, HWY_DYNAMIC_DISPATCH(along_doubles));
}

}  // namespace sounder::cpu
#endif
