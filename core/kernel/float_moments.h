#pragma once

#include "core/kernel/float_pair.h"
#include "core/kernel/moments.h"

namespace sounder::kernel {

/// The moments of some thousands of floats to twelve digits, with no arithmetic in doubles. The
/// sums are kept in units of the largest value and weight so far, so that none overflows.
template <bool kWeighted>
class FloatMoments {
 public:
  /// Passes over a missing value or weight.
  SOUNDER_SHARED void add(float value, double weight) {
    if (!present(value) || (kWeighted && exponent_of(weight) == kExponentOfMissing)) return;
    ++count_;
    low_ = fminf(low_, value);
    high_ = fmaxf(high_, value);
    FloatPair share{1, 0};
    if (kWeighted) {
      if (exponent_of(weight) > top_) raise_top(exponent_of(weight));
      share = as_pair(weight, top_);
      if (share.high == 0) return;
      accumulate(weight_, share);
    }
    if (!present(origin_)) origin_ = value;
    if (magnitude_of(value) > size_) raise_size(magnitude_of(value));
    const float scale = power_of_two(-size_);
    const FloatPair distance = FloatPair::sum(value * scale, -origin_ * scale);
    const FloatPair moment = kWeighted ? distance.times(share) : distance;
    accumulate(first_, moment);
    accumulate(second_, moment.times(distance));
  }

  SOUNDER_SHARED Moments moments() const {
    const int unit = kWeighted ? top_ - kExponentOfOne : 0;
    return {count_,
            kWeighted ? ldexp(weight_.value(), unit) : count_,
            present(origin_) ? origin_ : low_,
            ldexp(first_.value(), unit + size_),
            ldexp(second_.value(), unit + 2 * size_),
            low_,
            high_};
  }

 private:
  static SOUNDER_SHARED void accumulate(FloatPair& sum, FloatPair term) {
    sum.add(term);
    sum.carry();
  }
  static SOUNDER_SHARED void shrink(FloatPair& sum, int bits) {
    sum = {sum.high * power_of_two(-bits), sum.low * power_of_two(-bits)};
  }

  SOUNDER_SHARED void raise_top(int top) {
    shrink(weight_, top - top_);
    shrink(first_, top - top_);
    shrink(second_, top - top_);
    top_ = top;
  }
  SOUNDER_SHARED void raise_size(int size) {
    shrink(first_, size - size_);
    shrink(second_, 2 * (size - size_));
    size_ = size;
  }

  U32 count_ = 0;
  float low_ = missing<float>();
  float high_ = missing<float>();
  /// The first value that has any weight.
  float origin_ = missing<float>();
  /// The units of the sums, as powers of two: `top_` is the biased exponent of the weights' unit,
  /// and `size_` the unbiased exponent of the values' unit.
  int top_ = 0;
  int size_ = -126;
  FloatPair weight_{};
  FloatPair first_{};
  FloatPair second_{};
};

}  // namespace sounder::kernel
