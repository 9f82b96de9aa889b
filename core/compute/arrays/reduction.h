#pragma once

#include "core/compute/session.h"
#include "core/lang/groups.h"

namespace sounder {

/// Resolved values, and how their cells are merged. The result has the axes that are left, after
/// that of the groups.
struct Reduction {
  Expr values;
  /// May have a filter.
  Cells cells;
  /// The names of the axes to merge. With groups, the time axis comes first.
  std::vector<std::string> axes;
  // Either may be null.
  Expr weight;
  std::shared_ptr<const Groups> groups;

  Digest key() const;
  Grid result() const;
  /// The input cells that feed a box of the result, whatever their groups. The merged axes follow
  /// one another, from number `first_merged()` on.
  Cells behind(const Box& box) const;
  std::size_t first_merged() const;
  /// Whether the cells of one result follow those of the one before, in stored order.
  bool merges_last_axes() const;
  /// Whether a result has so many cells in a row that it is worth a pass of its own.
  bool has_long_rows() const;
};

/// The reduction as a computed field. Directions get circular statistics. Only sums and means use
/// the weights.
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
