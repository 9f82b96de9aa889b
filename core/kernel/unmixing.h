#pragma once

#include "core/kernel/constraint.h"
#include "core/kernel/strip.h"

namespace sounder::kernel {

/// Minimises |y − Ea|² by Lawson and Hanson's active set, on the Gram matrix EᵀE and on Eᵀy. The
/// Cholesky factor of the endmembers in use grows by a row for each one that enters.
class ActiveSet {
 public:
  /// `lift` is added to every product. Where the sum is 1 that moves no minimum, and lets a
  /// spectrum of zeros, for shade, be an endmember.
  SOUNDER_SHARED ActiveSet(const double* gram, int count, double lift)
      : gram_(gram), count_(count), lift_(lift) {}

  /// Eᵀy, to be set for each endmember before `solve`.
  SOUNDER_SHARED void set_product(int k, double product) { products_[k] = product + lift_; }
  SOUNDER_SHARED double abundance(int k) const { return abundances_[k]; }

  /// Takes an endmember into use, unless it is a mixture of those that are.
  SOUNDER_SHARED bool enter(int k) {
    double* row = factor_ + size_ * (size_ + 1) / 2;
    double pivot = gram(k, k);
    double product = products_[k];
    double one = 1;
    for (int i = 0; i < size_; ++i) {
      const double* above = factor_ + i * (i + 1) / 2;
      double sum = gram(k, used_[i]);
      for (int j = 0; j < i; ++j) sum -= row[j] * above[j];
      row[i] = sum *= above[i];
      pivot -= sum * sum;
      product -= sum * forward_[i];
      one -= sum * forward_ones_[i];
    }
    if (!(pivot > 1e-12 * gram(k, k))) return false;
    row[size_] = 1 / sqrt(pivot);  // the diagonal is kept inverted
    forward_[size_] = product * row[size_];
    forward_ones_[size_] = one * row[size_];
    used_[size_++] = static_cast<U8>(k);
    return true;
  }

  /// No abundance gets negative, whatever the constraint.
  SOUNDER_SHARED void solve(Constraint constraint) {
    const bool full = constraint == Constraint::full;
    double scale = 0;
    int nearest = 0;
    for (int k = 0; k < count_; ++k) {
      scale = fmax(scale, fabs(products_[k]));
      if (gram(k, k) - 2 * products_[k] < gram(nearest, nearest) - 2 * products_[nearest])
        nearest = k;
    }
    if (full && enter(nearest)) {
      try_free(true);
      accept();
    }
    U32 refused = 0;
    // Each round lowers the error, so only rounding could make it run to this bound.
    for (int round = 0; round < 8 * count_; ++round) {
      const int k = steepest(refused, 1e-14 * scale);
      if (k < 0) return;
      const double multiplier = multiplier_;
      const bool entered = enter(k);
      if (entered) try_free(full);
      if (!entered || !(trial_[size_ - 1] > 0)) {
        if (entered) --size_;
        multiplier_ = multiplier;
        refused |= 1U << k;
        continue;
      }
      refused = 0;
      while (step_to_boundary()) try_free(full);
      accept();
    }
  }

  /// |y − Ea|², given |y|².
  SOUNDER_SHARED double squared_error(double square) const {
    double error = square + lift_;
    for (int i = 0; i < size_; ++i)
      error -= abundances_[used_[i]] * (products_[used_[i]] + descent(used_[i]));
    return error > 0 ? error : 0;
  }

 private:
  SOUNDER_SHARED double gram(int a, int b) const { return gram_[a * count_ + b] + lift_; }

  /// Half the rate at which the error falls as that abundance grows.
  SOUNDER_SHARED double descent(int k) const {
    double rate = products_[k];
    for (int i = 0; i < size_; ++i) rate -= gram(k, used_[i]) * abundances_[used_[i]];
    return rate;
  }

  /// The unused endmember that would help most, or -1.
  SOUNDER_SHARED int steepest(U32 skipped, double least) const {
    for (int i = 0; i < size_; ++i) skipped |= 1U << used_[i];
    int best = -1;
    for (int k = 0; k < count_; ++k) {
      if ((skipped >> k & 1) != 0) continue;
      const double gain = descent(k) - multiplier_;
      if (gain <= least) continue;
      least = gain;
      best = k;
    }
    return best;
  }

  /// The minimum over the endmembers in use, whatever its signs.
  SOUNDER_SHARED void try_free(bool sums_to_one) {
    double excess = -1;
    double ones = 0;
    for (int i = 0; i < size_; ++i) {
      excess += forward_ones_[i] * forward_[i];
      ones += forward_ones_[i] * forward_ones_[i];
    }
    multiplier_ = sums_to_one ? excess / ones : 0;
    for (int i = 0; i < size_; ++i) trial_[i] = forward_[i] - multiplier_ * forward_ones_[i];
    for (int i = size_ - 1; i >= 0; --i) {
      const double* row = factor_ + i * (i + 1) / 2;
      const double value = trial_[i] *= row[i];
      for (int j = 0; j < i; ++j) trial_[j] -= row[j] * value;
    }
  }

  SOUNDER_SHARED void accept() {
    for (int i = 0; i < size_; ++i) abundances_[used_[i]] = trial_[i];
  }

  /// If the trial has a negative part, goes towards it until an abundance is 0, and drops that.
  SOUNDER_SHARED bool step_to_boundary() {
    double step = 2;
    int leaving = -1;
    for (int i = 0; i < size_; ++i) {
      if (trial_[i] >= 0) continue;
      const double reach = abundances_[used_[i]] / (abundances_[used_[i]] - trial_[i]);
      if (reach >= step) continue;
      step = reach;
      leaving = i;
    }
    if (leaving < 0) return false;
    for (int i = 0; i < size_; ++i) {
      double& own = abundances_[used_[i]];
      own = i == leaving ? 0 : fmax(0.0, own + step * (trial_[i] - own));
    }
    const int before = size_;
    size_ = leaving;
    for (int i = leaving + 1; i < before; ++i) enter(used_[i]);
    return true;
  }

  const double* gram_;
  int count_;
  double lift_;
  int size_ = 0;
  /// The Lagrange multiplier of the constraint that the abundances sum to 1.
  double multiplier_ = 0;
  // Indexed by endmember.
  double products_[kMostEndmembers] = {};
  double abundances_[kMostEndmembers] = {};
  // Indexed by position among the endmembers in use. The factor L is packed by rows; `forward_` is
  // L⁻¹Eᵀy.
  U8 used_[kMostEndmembers];
  double trial_[kMostEndmembers];
  double forward_[kMostEndmembers];
  double forward_ones_[kMostEndmembers];
  double factor_[kMostEndmembers * (kMostEndmembers + 1) / 2];
};

/// A plane of abundances for each endmember, and then one of the root-mean-square residual.
struct Unmix {
  /// The pixels projected on the endmembers.
  Projection from;
  const double* gram;
  double lift;
  Constraint constraint;
  int band_count;
  Planes out;

  SOUNDER_SHARED void operator()(int pixel) const {
    const int count = from.directions;
    const double square = from.square(pixel);
    if (!present(square)) {
      for (int k = 0; k <= count; ++k) out.at(k, pixel) = missing<float>();
      return;
    }
    ActiveSet set(gram, count, lift);
    for (int k = 0; k < count; ++k) set.set_product(k, from.along(k, pixel));
    set.solve(constraint);
    for (int k = 0; k < count; ++k) out.at(k, pixel) = static_cast<float>(set.abundance(k));
    out.at(count, pixel) = static_cast<float>(sqrt(set.squared_error(square) / band_count));
  }
};

/// Like Unmix but without constraints, for which all pixels share one factorisation.
struct UnmixFreely {
  /// The pixels projected on an orthonormal basis of the endmembers.
  Projection from;
  /// A row for each endmember: what each direction of the basis adds to its abundance.
  const double* shares;
  int band_count;
  Planes out;

  template <int kLanes>
  SOUNDER_SHARED void lanes(int first) const {
    const int count = from.directions;
    double error[kLanes];
    for (int i = 0; i < kLanes; ++i) error[i] = from.square(first + i);
    for (int k = 0; k < count; ++k) {
      double sums[kLanes] = {};
      for (int j = k; j < count; ++j) {
        const double share = shares[k * count + j];
        for (int i = 0; i < kLanes; ++i) sums[i] += share * from.along(j, first + i);
      }
      for (int i = 0; i < kLanes; ++i) {
        out.at(k, first + i) = static_cast<float>(sums[i]);
        error[i] -= from.along(k, first + i) * from.along(k, first + i);
      }
    }
    for (int i = 0; i < kLanes; ++i)
      out.at(count, first + i) = static_cast<float>(sqrt(error[i] < 0 ? 0 : error[i] / band_count));
  }
  SOUNDER_SHARED void operator()(int pixel) const { lanes<1>(pixel); }
};

/// The number of the most abundant endmember, from 1. Or, `with_share`, its index plus half its
/// share of all abundances, which mustn't be negative.
struct Dominant {
  Planes abundances;
  int count;
  bool with_share;
  float* out;

  SOUNDER_SHARED void operator()(int pixel) const {
    int best = 0;
    float sum = 0;
    for (int k = 0; k < count; ++k) {
      sum += abundances.at(k, pixel);
      if (abundances.at(k, pixel) > abundances.at(best, pixel)) best = k;
    }
    const float rest = with_share ? abundances.at(best, pixel) / sum / 2 : 1;
    out[pixel] = present(sum) ? static_cast<float>(best) + rest : missing<float>();
  }
};

}  // namespace sounder::kernel
