#pragma once

#include "core/compute/correlation_kernels.h"
#include "core/compute/session.h"

namespace sounder {

/// Two variables over the cells where both are present: a partial result that merges with others.
/// Sums run over distances from one of each variable's values, so 35 ± 0.01 keeps its digits.
struct PairSums {
  struct Side {
    double origin = 0;
    double first = 0;   ///< Σ w (v − origin)
    double second = 0;  ///< Σ w (v − origin)²
  };

  std::uint64_t count = 0;
  double weight = 0;
  Side x;
  Side y;
  double cross = 0;  ///< Σ w (x − origin)(y − origin)

  void merge(const PairSums& other);
  /// The same sums about other origins.
  PairSums about(double x_origin, double y_origin) const;
  double covariance() const { return (cross - x.first * y.first / weight) / weight; }
  double variance(const Side& side) const;
  /// Pearson's. Missing if either variable is constant.
  double correlation() const;
  /// Whether an origin lies so far from the cells of this pair that digits were lost.
  bool is_blurred() const;
};

/// The sums of every pair of some variables, each with itself too.
class CrossProducts {
 public:
  explicit CrossProducts(int variables);

  int variables() const { return n_; }
  /// For i ≤ j.
  const PairSums& at(int i, int j) const { return pairs_[place(i, j)]; }
  PairSums& at(int i, int j) { return pairs_[place(i, j)]; }

 private:
  static std::size_t place(int i, int j) { return j * (j + 1) / 2 + i; }

  int n_;
  std::vector<PairSums> pairs_;
};

/// Resolved expressions over the same cells.
struct Sample {
  Cells cells;
  std::vector<Expr> variables;
  /// May be null. Cells where it isn't above 0 take no part.
  Expr weight;

  Digest key() const;
};

/// An interface that a back end's Crew may also implement, to compute cross-products.
class ProductCrew {
 public:
  virtual ~ProductCrew() = default;
  /// Nothing if the back end should compute them itself.
  virtual Task<std::optional<CrossProducts>> multiply(Session& session, Sample sample) = 0;
};

/// Reads the variables block by block, where they lie in the back end's memory.
Task<CrossProducts> cross_products(Session& session, Sample sample);

// The steps of `cross_products`, for callers whose variables are not fields.

/// The weights of a box of the sample's cells, missing where its filter doesn't hold, with how many
/// are present. There is no buffer if all are 1.
Task<Result> cell_weights(Session& session, const Sample& sample, Box box);
/// `buffer` may be null.
kernel::BlockValues column_of(const BufferPtr& buffer);
/// Merges the sums of one block into `total`. The block stands for that part of the job's progress.
Task<bool> add_block(Session& session, const Columns& columns, CrossProducts& total,
                     std::optional<Interval> progress);

}  // namespace sounder
