#pragma once

// Filters that give each cell a value from a window round it. This describes them, and
// stencil_rules.inc holds their arithmetic.

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// Along x, y and z.
struct Triple {
  int x;
  int y;
  int z;
};

/// Arrays of equal size, x fastest, and how far a window reaches to either side in them.
template <class T, int inputs, int outputs, bool zero_gaps = false>
struct Stencil {
  using Value = T;
  static constexpr int kInputs = inputs;
  static constexpr int kOutputs = outputs;
  /// A window holds 0 rather than NaN for missing cells and beyond the edges.
  static constexpr bool kZeroGaps = zero_gaps;

  const T* in[inputs];
  T* out[outputs];
  /// Optional. The outputs are missing wherever the mask is missing.
  const T* mask;
  Triple size;
  Triple reach;
  /// One weight for each place of the window, x fastest, for the filters that have them.
  const T* weights;
  /// If it isn't 0, rows go round the globe in that many columns, from `first_column` on. Any other
  /// columns are repeats of those.
  int period;
  int first_column;

  SOUNDER_SHARED long long at(int x, int y, int z) const {
    return (static_cast<long long>(z) * size.y + y) * size.x + x;
  }
  /// The column that a window finds at x, which may lie beyond the edges. Negative: none.
  SOUNDER_SHARED int column(int x) const {
    if (period == 0) return x < size.x ? x : -1;
    if (x >= first_column && x < first_column + period) return x;
    const int rest = (x - first_column) % period;
    return first_column + (rest < 0 ? rest + period : rest);
  }
  static SOUNDER_SHARED T gap() { return zero_gaps ? T(0) : missing<T>(); }
  static SOUNDER_SHARED T seen(T value) { return zero_gaps && !present(value) ? T(0) : value; }
  SOUNDER_SHARED T finished(T value, long long cell) const {
    return mask == nullptr || present(mask[cell]) ? finite_or_missing(value) : missing<T>();
  }
};

// A Gaussian goes axis by axis, and carries the sum of the weights beside the weighted sum.
template <class T>
struct BlurFirst : Stencil<T, 1, 2> {};
template <class T>
struct BlurMiddle : Stencil<T, 2, 2, true> {};
template <class T>
struct BlurLast : Stencil<T, 2, 1, true> {};

template <class T>
struct Convolution : Stencil<T, 1, 1, true> {};
template <class T>
struct Median : Stencil<T, 1, 1> {};

template <class T>
struct Bilateral : Stencil<T, 1, 1> {
  /// 1 / (√2 σ) of the values.
  T sharpness;
};

template <class T>
struct Diffusion : Stencil<T, 1, 1> {
  /// 1 / κ.
  T sharpness;
  T step;
};

template <class T>
struct Kuwahara : Stencil<T, 1, 1> {};
/// The inputs are HSV value, red, green and blue.
template <class T>
struct ColorKuwahara : Stencil<T, 4, 3> {};

}  // namespace sounder::kernel
