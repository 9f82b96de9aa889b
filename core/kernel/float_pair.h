#pragma once

// Most graphics cards do doubles at a 64th of the speed of floats. A pair of floats holds about 48
// bits, and is several times quicker there.

#ifndef __CUDACC_RTC__
#include <string.h>
#endif

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// `high` + `low`. The compiler must neither fuse nor reorder this arithmetic.
struct FloatPair {
  float high;
  float low;

  /// The exact sum of two floats: the rounded sum, and its rounding error.
  static SOUNDER_SHARED FloatPair sum(float a, float b) {
    const float rounded = a + b;
    const float taken = rounded - a;
    return {rounded, (a - (rounded - taken)) + (b - taken)};
  }
  SOUNDER_SHARED FloatPair times(FloatPair other) const {
    const float rounded = high * other.high;
    return {rounded,
            fmaf(high, other.low, fmaf(low, other.high, fmaf(high, other.high, -rounded)))};
  }
  SOUNDER_SHARED void add(FloatPair other) {
    const FloatPair both = sum(high, other.high);
    high = both.high;
    low += both.low + other.low;
  }
  /// Moves what has gathered in `low` to `high`, so that `low` rounds finely again.
  SOUNDER_SHARED void carry() { *this = sum(high, low); }
  SOUNDER_SHARED double value() const { return static_cast<double>(high) + low; }
};

template <class To, class From>
SOUNDER_SHARED To same_bits(From from) {
  To to{};
  memcpy(&to, &from, sizeof(to));
  return to;
}

constexpr int kExponentOfOne = 1023;
/// The biased exponent of infinities and of missing values.
constexpr int kExponentOfMissing = 0x7ff;

/// The exponent of a double as it is stored, with its bias.
SOUNDER_SHARED int exponent_of(double value) {
  return static_cast<int>(same_bits<U64>(value) >> 52 & 0x7ff);
}

/// The unbiased exponent of a float, clamped so that the reciprocal of its power of two is a normal
/// float too.
SOUNDER_SHARED int magnitude_of(float value) {
  const int own = static_cast<int>(same_bits<U32>(value) >> 23 & 0xff) - 127;
  return own < -126 ? -126 : own > 126 ? 126 : own;
}

/// 2 to the power of `exponent`, which is at most 127. It is 0 below the range of normal floats.
SOUNDER_SHARED float power_of_two(int exponent) {
  return exponent < -126 ? 0 : same_bits<float>(static_cast<U32>(127 + exponent) << 23);
}

/// `value` in units of the power of two whose stored exponent is `top`, made from its bits. What
/// is too small to matter beside that unit is 0.
SOUNDER_SHARED FloatPair as_pair(double value, int top) {
  const int below = top - exponent_of(value);
  if (below > 70 || exponent_of(value) == 0) return {};
  const auto bits = same_bits<U64>(value);
  const float unit = bits >> 63 != 0 ? -power_of_two(-below) : power_of_two(-below);
  return {unit * same_bits<float>(0x3f800000 | static_cast<U32>(bits >> 29 & 0x7fffff)),
          unit * (static_cast<float>(static_cast<U32>(bits & 0x1fffffff)) * 0x1p-52F)};
}

}  // namespace sounder::kernel
