// Highway compiles this file once for each instruction set.

#include "core/cpu/cpu_spectral.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

#include "core/cpu/dot_products.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/cpu_spectral.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef SOUNDER_SPECTRAL_LOOPS
#define SOUNDER_SPECTRAL_LOOPS
namespace sounder::cpu {

/// Pixels that a thread takes at a time.
constexpr int kPiece = 256;

/// What one thread does.
struct SpectralLoops {
  void (*run)(const spectral::PixelStep& step, int first, int end);
  void (*measure)(const kernel::AmeeTile& tile, int first, int end);
  kernel::BandSums (*sum)(const float* values, int count);
};

}  // namespace sounder::cpu
#endif

HWY_BEFORE_NAMESPACE();
namespace sounder::cpu::HWY_NAMESPACE {
namespace {

using kernel::AmeeTile;

template <class Step>
HWY_NOINLINE void run_one(const Step step, int first, int end) {
  if constexpr (requires { step.template lanes<kPiece>(first); }) {
    if (end - first == kPiece) return step.template lanes<kPiece>(first);
  }
  for (; first < end; ++first) step(first);
}

void run(const spectral::PixelStep& step, int first, int end) {
  std::visit([&](const auto& own) { run_one(own, first, end); }, step);
}

template <bool kDivergence>
struct SumTerms {
  int quads;

  float operator()(const kernel::Quad* own, const kernel::Quad* other) const {
    const auto* a = reinterpret_cast<const float*>(own);
    const auto* b = reinterpret_cast<const float*>(other);
    const int count = 4 * quads;
    const int second = kDivergence ? count : 0;
    std::array<float, AmeeTile::kParts> parts{};
    for (int at = 0; at < count; at += AmeeTile::kParts) {
      for (int i = 0; i < AmeeTile::kParts; ++i)
        parts[i] += AmeeTile::term(a[at + i], b[at + i], a[second + at + i], b[second + at + i]);
    }
    for (int i = 0; i < 16; ++i) parts[i] += parts[i + 16];
    for (int i = 0; i < 8; ++i) parts[i] += parts[i + 8];
    for (int i = 0; i < 4; ++i) parts[i] += parts[i + 4];
    return (parts[0] + parts[2]) + (parts[1] + parts[3]);
  }
};

void measure(const AmeeTile& tile, int first, int end) {
  for (int pixel = first; pixel < end; ++pixel) {
    if (tile.distance == kernel::Distance::sid) {
      tile.measure(pixel, true, SumTerms<true>{tile.quads});
    } else {
      tile.measure(pixel, true, SumTerms<false>{tile.quads});
    }
  }
}

kernel::BandSums sum(const float* values, int count) {
  constexpr int kLanes = 32;
  std::array<double, kLanes> counts{};
  std::array<double, kLanes> sums{};
  std::array<double, kLanes> squares{};
  int at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    for (int i = 0; i < kLanes; ++i) {
      const double value = values[at + i];
      const double own = kernel::present(value) ? value : 0;
      counts[i] += kernel::present(value) ? 1 : 0;
      sums[i] += own;
      squares[i] += own * own;
    }
  }
  kernel::BandSums total{};
  for (int i = 0; i < kLanes; ++i) total.merge({counts[i], sums[i], squares[i]});
  for (; at < count; ++at) total.add(values[at]);
  return total;
}

}  // namespace

SpectralLoops make_spectral_loops() { return {run, measure, sum}; }

}  // namespace sounder::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sounder::cpu {

HWY_EXPORT(make_spectral_loops);

namespace {

template <class Work>
void in_parallel(void (*loop)(const Work&, int, int), const Work& work, Range pixels) {
  // Few pixels at once are costly ones, such as those of AMEE's widest windows.
  const Index piece = pixels.count < 4 * kPiece ? kPiece / 32 : kPiece;
  tbb::parallel_for(pixels.begin, pixels.end(), piece, [&](Index first) {
    loop(work, static_cast<int>(first), static_cast<int>(std::min(first + piece, pixels.end())));
  });
}

class CpuKernels final : public spectral::Kernels {
 public:
  void run(const spectral::PixelStep& step, Range pixels) override {
    in_parallel(loops_.run, step, pixels);
  }

  void measure_distances(const kernel::AmeeTile& tile, Range pixels) override {
    in_parallel(loops_.measure, tile, pixels);
  }

  std::vector<kernel::BandSums> sum_classes(const kernel::Strip& strip, const float* labels,
                                            int classes) override {
    std::vector<std::vector<int>> members(classes);
    for (int pixel = 0; labels != nullptr && pixel < strip.pixels; ++pixel) {
      if (kernel::present(labels[pixel])) members[static_cast<int>(labels[pixel])].push_back(pixel);
    }
    const bool one_class = labels == nullptr || std::ssize(members[0]) == strip.pixels;
    std::vector<kernel::BandSums> all(Index{classes} * strip.band_count);
    tbb::parallel_for(0, strip.band_count, [&](int b) {
      const float* values = strip.band(b);
      if (one_class) {
        all[b] = loops_.sum(values, strip.pixels);
        return;
      }
      for (int k = 0; k < classes; ++k) {
        kernel::BandSums sums{};
        for (const int pixel : members[k]) sums.add(values[pixel]);
        all[k * strip.band_count + b] = sums;
      }
    });
    return all;
  }

  std::vector<double> sum_products(const kernel::Strip& strip, bool differences) override {
    static constexpr int kLength = DotProducts::kLength;
    static constexpr int kGrain = DotProducts::kGrain;
    struct alignas(64) Row {
      std::array<double, DotProducts::kStride> cells;
    };
    const int side = strip.band_count + 1;
    std::vector<double> products(Index{side} * side);
    std::vector<Row> factors(side + kGrain);
    for (int first = 0; first < strip.pixels; first += kLength) {
      const int count = std::min(kLength, strip.pixels - first);
      tbb::parallel_for(0, side, [&](int b) {
        double* row = factors[b].cells.data();
        for (int i = 0; i < count; ++i) row[i] = strip.factor(b, first + i, differences);
        std::fill(row + count, row + kLength, 0);
      });
      tbb::parallel_for(0, side, kGrain, [&](int row) {
        const double* own = factors[row].cells.data();
        dot_products().add(own, std::min(side - row, kGrain), own, side - row, kLength,
                           &products[row * side + row], side);
      });
    }
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < i; ++j) products[i * side + j] = products[j * side + i];
    }
    return products;
  }

 private:
  static SpectralLoops best_loops() { return HWY_DYNAMIC_DISPATCH(make_spectral_loops)(); }

  SpectralLoops loops_ = best_loops();
};

}  // namespace

std::unique_ptr<spectral::Kernels> make_spectral_kernels() {
  return std::make_unique<CpuKernels>();
}

}  // namespace sounder::cpu
#endif
