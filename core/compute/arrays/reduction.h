#pragma once

#include "core/compute/session.h"
#include "core/lang/groups.h"

namespace sounder {

/// Resolved values, and how their cells are merged. The result has the axes that are left, after
/// that of the groups.
struct Reduction {
  Expr values;
  /// They may have a filter.
  Cells cells;
  /// With groups, their time axis is the first.
  std::vector<std::string> axes;
  // Either may be null.
  Expr weight;
  std::shared_ptr<const Groups> groups;

  Digest key() const;
  Grid result() const;
  /// The cells behind a box of the result, whatever their groups. The merged axes follow one
  /// another, from number `first_merged()` on.
  Cells behind(const Box& box) const;
  std::size_t first_merged() const;
  /// Whether the cells of one result follow those of the one before, in stored order.
  bool merges_last_axes() const;
  /// Whether a result has so many cells in a row that it is worth a pass of its own.
  bool has_long_rows() const;
};

/// A computed field, which is taken round the compass for directions. Only sums and means have
/// weights.
Expr reduce(const Reduction& reduction, Statistic statistic);

/// The moments for each cell of a box of the result, by passes that store nothing. With `keep`,
/// they stay cached. It reports its way through `progress`.
Task<std::vector<Moments>> moments_of_rows(Session& session, Reduction reduction, Box box,
                                           bool keep, Interval progress = Interval());
/// Missing if it is undefined.
double statistic_of(const Moments& moments, Statistic statistic);

/// In quantile_groups.cpp.
Expr quantile_of_groups(const Reduction& reduction, double share);

}  // namespace sounder
