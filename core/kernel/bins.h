#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// Equal half-open bins, of which the last includes its upper edge. As in NumPy, edge k is
/// low + k × step, worked out in doubles and rounded to T. A product alone would round some values
/// across an edge, so it only finds the nearest edge, with which the value is then compared.
template <class T>
struct BinScale {
  /// Adding this rounds to a whole number, and leaves that in the lowest bits.
  static constexpr T kRounder = sizeof(T) == 4 ? 0x1.8p23 : 0x1.8p52;

  T low;
  T high;
  T per_unit;
  int count;
  /// The number of the edge that lies at `origin`, from which the others are counted.
  int first;
  /// For floats, `origin` and `step` have so few bits that origin + n × step is exact, and
  /// `origin_rest` and `step_rest` hold the remainders. That gives nearly a double's digits at a
  /// float's cost.
  T origin;
  T step;
  T origin_rest;
  T step_rest;

  /// The bin of `value`, or -1 if it is missing or out of range.
  SOUNDER_SHARED int index(T value) const { return index_by<sizeof(T) == 4>(value); }

  /// Whether the remainders are needed. Ranges of round numbers have none, and a loop over many
  /// values is quicker without them.
  SOUNDER_SHARED bool has_rests() const {
    return sizeof(T) == 4 && (origin_rest != 0 || step_rest != 0);
  }

  template <bool rests>
  SOUNDER_SHARED int index_by(T value) const {
    const T rounded = times_plus(value - origin, per_unit, kRounder);
    const T nearest = rounded - kRounder;
    T edge = sizeof(T) == 4 ? times_plus(nearest, step, origin) : origin + nearest * step;
    if (rests) edge += origin_rest + nearest * step_rest;
    const U32 bin = low_bits(rounded) + (first - low_bits(kRounder)) + all_bits(value < edge);
    const U32 last = count - 1;
    return static_cast<int>((bin < last ? bin : last) | all_bits(!(value >= low)) |
                            all_bits(value > high));
  }

 private:
  /// a × b + c, for arithmetic whose rounding changes no bin, so that a GPU may fuse it.
  static SOUNDER_SHARED T times_plus(T a, T b, T c) {
#ifdef __CUDA_ARCH__
    return fma(a, b, c);
#else
    return a * b + c;
#endif
  }

  static SOUNDER_SHARED U32 all_bits(bool set) { return -static_cast<U32>(set); }

  static SOUNDER_SHARED U32 low_bits(T value) {
#ifdef __CUDA_ARCH__
    return sizeof(T) == 4 ? __float_as_int(value) : __double2loint(value);
#else
    if constexpr (sizeof(T) == 4) {
      return __builtin_bit_cast(U32, value);
    } else {
      return static_cast<U32>(__builtin_bit_cast(U64, value));
    }
#endif
  }
};

}  // namespace sounder::kernel
