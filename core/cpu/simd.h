#pragma once

#include <array>
#include <cstdint>

#include "core/compute/request.h"
#include "core/kernel/bins.h"
#include "core/kernel/lasso.h"
#include "core/kernel/moments.h"
#include "core/kernel/ops.h"

namespace sounder::cpu {

/// Cells that go through a program together: few enough for its values to stay in the L1 cache.
constexpr int kChunk = 512;
/// Arrays that receive packed values are this long, since whole vectors are stored.
constexpr int kPaddedChunk = kChunk + 16;

/// Loops over one chunk, compiled for the widest vectors that this processor has. They may read
/// and write a whole chunk, whatever `count` is. Outputs don't overlap inputs.
template <class T>
struct Simd {
  using Elementwise = void (*)(const T* a, const T* b, const T* c, T* out);

  std::array<Elementwise, kernel::kOpCount> operations;
  /// To the other precision.
  void (*cast)(const T* values, void* out);
  void (*inside)(const kernel::Lasso<T>& lasso, const T* x, const T* y, T* out);
  /// 1 within the bounds, which T holds exactly, and else 0.
  void (*within)(Interval across, Interval up, const T* x, const T* y, float* out);
  /// Packs the values whose condition is 1, and returns how many.
  int (*pack)(const T* values, const float* conditions, T* out);
  /// Each value's bin, or -1.
  void (*bin)(const kernel::BinScale<T>& scale, const T* values, int count, std::int32_t* out);
  /// `weights` may be null.
  kernel::Moments (*moments)(const T* values, const double* weights, int count);
  /// Copies values, as missing where a condition isn't 1. `conditions` may be null. Writes just
  /// `count` values, and returns how many are present.
  int (*store)(const T* values, const float* conditions, int count, T* out);
};

struct SimdTable {
  Simd<float> f32;
  Simd<double> f64;
  /// How many of the first `count` conditions are 1.
  int (*count_true)(const float* conditions, int count);
  /// Packs row × columns + column of the pairs with both bins valid, and returns how many. The
  /// 16 columns beyond `count` are -1.
  int (*pack_bins)(const std::int32_t* columns, const std::int32_t* rows, int column_count,
                   int count, std::int32_t* out);
  const char* instruction_set;

  template <class T>
  const Simd<T>& of() const {
    if constexpr (sizeof(T) == 4) {
      return f32;
    } else {
      return f64;
    }
  }
};

const SimdTable& simd();

}  // namespace sounder::cpu
