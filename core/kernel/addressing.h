#pragma once

#include "core/kernel/shared.h"

namespace sounder::kernel {

/// Divides numbers below 2^31 by a fixed one, with a multiplication and a shift.
struct Divisor {
  U32 value;
  U32 multiplier;
  U32 shift;

  SOUNDER_SHARED U32 divide(U32 n) const {
    return (static_cast<U32>((static_cast<U64>(n) * multiplier) >> 32) + n) >> shift;
  }
};

SOUNDER_SHARED Divisor make_divisor(U32 value) {
  U32 shift = 0;
  while ((U64{1} << shift) < value) ++shift;
  return {value, static_cast<U32>((((U64{1} << shift) - value) << 32) / value + 1), shift};
}

/// Where the cells of a block find their values in an input that may be larger than the block,
/// stored in another order, or repeated along axes that it lacks.
struct Addressing {
  /// A run of the block's axes along which the input advances evenly.
  struct Term {
    Divisor period;  ///< Cells of the block for each step
    Divisor steps;
    U32 stride;  ///< Elements of the input for each step
  };
  static constexpr int kMostTerms = 6;

  const void* data;
  /// Cell n is element n.
  bool dense;
  int term_count;
  Term terms[kMostTerms];  ///< Fastest first

  SOUNDER_SHARED U32 offset(U32 cell) const {
    U32 at = 0;
    for (int t = 0; t < term_count; ++t) {
      const U32 step = terms[t].period.divide(cell);
      at += (step - terms[t].steps.divide(step) * terms[t].steps.value) * terms[t].stride;
    }
    return at;
  }
};

}  // namespace sounder::kernel
