// Each thread copies a tile with its halo to where it stays in the cache, and filters a vector of
// cells at a time. Highway compiles this file once for each instruction set.

#include "core/cpu/cpu_filters.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/cpu_filters.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sounder::cpu::HWY_NAMESPACE {
namespace {

using kernel::Triple;

constexpr int kVectorBytes = HWY_TARGET == HWY_AVX3 ? 64 : HWY_TARGET == HWY_AVX2 ? 32 : 16;

// The compiler's own vectors, since they take the operators that a GPU's scalars do.
template <class T, int bytes>
struct Vector {
  typedef T Type __attribute__((vector_size(bytes)));  // NOLINT(modernize-use-using)
};

template <class V, class T>
SOUNDER_SHARED void load(V& v, const T* from) {
  std::memcpy(&v, from, sizeof v);
}

template <class V, class T>
SOUNDER_SHARED void store(const V& v, T* to) {
  std::memcpy(to, &v, sizeof v);
}

/// Four neighbouring vectors, for plain sums, to hide the latency of adding. GCC would keep one
/// vector of four times the width on the stack.
template <class V>
struct Four {
  V a, b, c, d;

  template <class T>
  SOUNDER_SHARED Four operator*(T by) const {
    return {a * by, b * by, c * by, d * by};
  }
  SOUNDER_SHARED Four operator/(const Four& by) const {
    return {a / by.a, b / by.b, c / by.c, d / by.d};
  }
  SOUNDER_SHARED void operator+=(const Four& more) {
    *this = {a + more.a, b + more.b, c + more.c, d + more.d};
  }
};

template <class V, class T>
SOUNDER_SHARED void load(Four<V>& v, const T* from) {
  constexpr std::ptrdiff_t kLanes = sizeof(V) / sizeof(T);
  load(v.a, from);
  load(v.b, from + kLanes);
  load(v.c, from + 2 * kLanes);
  load(v.d, from + 3 * kLanes);
}

template <class V, class T>
SOUNDER_SHARED void store(const Four<V>& v, T* to) {
  constexpr std::ptrdiff_t kLanes = sizeof(V) / sizeof(T);
  store(v.a, to);
  store(v.b, to + kLanes);
  store(v.c, to + 2 * kLanes);
  store(v.d, to + 3 * kLanes);
}

template <class Mask>
SOUNDER_SHARED bool any(Mask mask) {
  std::uint64_t words[sizeof(Mask) / 8];
  std::memcpy(words, &mask, sizeof mask);
  std::uint64_t all = 0;
  for (const std::uint64_t word : words) all |= word;
  return all != 0;
}

/// exp(−v) for v ≥ 0, as a power of two times a Taylor series; 0 where that would be subnormal.
template <class V>
SOUNDER_SHARED V exp_minus(V v) {
  using T = std::remove_reference_t<decltype(v[0])>;
  using Bits = decltype(v < v);  // NOLINT(misc-redundant-expression)
  constexpr bool kSingle = sizeof(T) == 4;
  constexpr int kFraction = kSingle ? 23 : 52;
  constexpr T kLargest = kSingle ? 60 : 600;
  // Adding this rounds to a whole number, and leaves that in the lowest bits.
  constexpr T kRounder = T(3ULL << (kFraction - 1));
  const V x = v < kLargest ? -v : V{};
  const V shifted = x * T(1.4426950408889634) + kRounder;
  const V whole = shifted - kRounder;
  const V rest = x - whole * T(0.693359375) + whole * T(2.1219444005469058e-4);
  V series = V{} + T(1);
#pragma GCC unroll 13
  for (int n = kSingle ? 7 : 13; n > 0; --n) series = series * (rest * (T(1) / T(n))) + T(1);
  return v < kLargest ? V(Bits(series) + (Bits(shifted) << kFraction)) : V{};
}

#include "core/kernel/stencil_rules.inc"

template <class T, class V>
struct Window {
  const T* centre;
  std::ptrdiff_t row;
  std::ptrdiff_t slab;
  std::ptrdiff_t input;

  SOUNDER_SHARED V operator()(int c, int dx, int dy, int dz) const {
    V v;
    load(v, centre + c * input + dz * slab + dy * row + dx);
    return v;
  }
};

template <class S, class T>
void load_tile(const S& s, Triple origin, Triple padded, T* to) {
  const int left = origin.x - s.reach.x;
  const int first = std::clamp(s.first_column - left, 0, padded.x);
  const int end =
      std::clamp(s.first_column + (s.period > 0 ? s.period : s.size.x) - left, first, padded.x);
  for (const T* in : s.in) {
    for (int z = origin.z - s.reach.z; z < origin.z - s.reach.z + padded.z; ++z) {
      for (int y = origin.y - s.reach.y; y < origin.y - s.reach.y + padded.y; ++y, to += padded.x) {
        const bool inside = y >= 0 && y < s.size.y && z >= 0 && z < s.size.z;
        if (!inside || first > 0 || end < padded.x) std::fill_n(to, padded.x, S::gap());
        if (!inside) continue;
        const T* row = in + s.at(0, y, z);
        for (int x = first; x < end; ++x) to[x] = S::seen(row[left + x]);
        if (s.period == 0) continue;
        for (int x = 0; x < first; ++x) to[x] = S::seen(row[s.column(left + x)]);
        for (int x = end; x < padded.x; ++x) to[x] = S::seen(row[s.column(left + x)]);
      }
    }
  }
}

/// By value, so that no store can alias the stencil.
template <class S>
HWY_NOINLINE void filter_tiles(S s, const Tiling& tiling, long long first, long long end) {
  using T = typename S::Value;
  using One = typename Vector<T, kVectorBytes>::Type;
  using V = std::conditional_t<S::kZeroGaps, Four<One>, One>;
  constexpr int kLanes = sizeof(V) / sizeof(T);
  const Triple padded = tiling.padded(s.reach);
  Window<T, V> window{nullptr, padded.x};
  window.slab = window.row * padded.y;
  window.input = window.slab * padded.z;
  std::vector<T> tile(window.input * S::kInputs);
  for (long long n = first; n < end; ++n) {
    const Triple origin = tiling.origin(n);
    load_tile(s, origin, padded, tile.data());
    const int width = std::min(tiling.tile.x, s.size.x - origin.x);
    for (int z = 0; z < std::min(tiling.tile.z, s.size.z - origin.z); ++z) {
      for (int y = 0; y < std::min(tiling.tile.y, s.size.y - origin.y); ++y) {
        T rows[S::kOutputs][kTileWidth];
        for (int x = 0; x < width; x += kLanes) {
          window.centre =
              &tile[(z + s.reach.z) * window.slab + (y + s.reach.y) * window.row + x + s.reach.x];
          V out[S::kOutputs] = {};
          filter(s, window, out);
          for (int c = 0; c < S::kOutputs; ++c) store(out[c], &rows[c][x]);
        }
        const long long cell = s.at(origin.x, origin.y + y, origin.z + z);
        for (int c = 0; c < S::kOutputs; ++c) {
          for (int x = 0; x < width; ++x) s.out[c][cell + x] = s.finished(rows[c][x], cell + x);
        }
      }
    }
  }
}

}  // namespace

void filter_some(const StencilStep& step, const Tiling& tiling, long long first, long long end) {
  std::visit([&](const auto& s) { filter_tiles(s, tiling, first, end); }, step);
}

}  // namespace sounder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sounder::cpu {

HWY_EXPORT(filter_some);

namespace {

class CpuFilters final : public FilterKernels {
 public:
  void run(const StencilStep& step, Share share) override {
    const Tiling tiling = std::visit(
        [](const auto& s) {
          return Tiling(s.size, {kTileWidth, s.reach.z > 0 ? 16 : 64, s.reach.z > 0 ? 16 : 1});
        },
        step);
    tbb::parallel_for(
        tbb::blocked_range<long long>(share.first(tiling.count()), share.end(tiling.count())),
        [&](const auto& tiles) {
          HWY_DYNAMIC_DISPATCH(filter_some)(step, tiling, tiles.begin(), tiles.end());
        });
  }
};

}  // namespace

std::unique_ptr<FilterKernels> make_filter_kernels() { return std::make_unique<CpuFilters>(); }

}  // namespace sounder::cpu
#endif
