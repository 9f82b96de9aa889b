#pragma once

#include "core/data/dataset.h"
#include "core/io/time/periods.h"
#include "core/lang/expr.h"

namespace sounder {

/// The steps of a time axis, sorted into months, seasons, years or days of the year.
struct Groups {
  AxisPtr time;
  /// It has an index for each group, and takes the place of `time`.
  AxisPtr axis;
  /// For each step, its index on `axis`.
  std::vector<Index> of_step;
  Digest key;

  /// From the first to the last of the groups that those steps belong to.
  Range reached_by(Range steps) const;
  /// The stretches of `steps` that belong to `wanted` groups.
  std::vector<Range> stretches(Range steps, Range wanted) const;
};

// These throw UsageError. `by` is a period's name; a new axis avoids the names of those of `data`.

std::shared_ptr<const Groups> groups_of(const AxisPtr& time, std::string_view by,
                                        const Dataset& data);

/// For points, which are grouped by their own dates, or by "depth": whether each belongs to each
/// group, on their grid and one more axis, the first.
Expr group_membership(const Expr& points, std::string_view by, const Dataset& data);

/// The month or the like of each of some dates; or, for other values, of each of their cells.
Expr period_of_cells(const Expr& values, Period period);

}  // namespace sounder
