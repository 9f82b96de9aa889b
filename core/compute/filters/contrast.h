#pragma once

#include "core/compute/session.h"

namespace sounder {

// These take resolved expressions, and see the cells that pass the filter of `cells`.

/// The range that leaves out that percentage of the values at each end.
Task<Interval> percentile_range(Session& session, Cells cells, Expr values, double percent);

/// What share of some values lie in each of 4096 equal bins over their range, or in a lower one.
struct Distribution {
  Interval range;
  std::vector<float> shares;

  /// For each cell, the share of its bin.
  Expr equalized(const Expr& values) const;
  /// The outer edges of the bins in which two shares are passed and reached.
  Interval between(double low, double high) const;
  /// The middle of the first bin that reaches a share; the range's ends for 0 and 1.
  double value_at(double share) const;
};

/// What `distribution_of` asks for, once it knows the range of the values.
Request distribution_request(Cells cells, const Expr& values, const Interval& range);
Task<Distribution> distribution_of(Session& session, Cells cells, Expr values);

}  // namespace sounder
