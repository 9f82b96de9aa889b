#pragma once

#include "core/analysis/scene.h"
#include "core/compute/average.h"

namespace sounder {

/// The steps that a series runs along, and the cells that are summed at each.
struct SeriesSteps {
  /// One of the field's; or for points, even stretches of their depths or dates.
  AxisPtr axis;
  Range range;
  Cells cells;
  /// For points: their own coordinate along `axis`. Else null.
  Expr place;
  /// The axis in the field language, for brushes.
  std::string expression;
};

/// `along` is as in `SeriesState`. Throws UsageError if the field has no such axis.
Task<SeriesSteps> series_steps(const Scene& scene, Expr field, std::string along);

/// Over `cells`, which are the steps' own or a selection of them. Points count alike.
Task<SeriesSums> sums_at_steps(Session& session, SeriesSteps steps, Expr field, Cells cells);

}  // namespace sounder
