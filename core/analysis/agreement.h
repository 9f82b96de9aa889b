#pragma once

#include "core/analysis/scene.h"

namespace sounder {

/// How closely y follows x, over the cells that have both. What is undefined is NaN.
struct Agreement {
  std::uint64_t count = 0;
  /// The mean of y − x, and the root of its mean square; the shorter way round for directions.
  double bias = NAN;
  double rms = NAN;
  double correlation = NAN;
  /// Of those two; "" if they are unknown.
  std::string units;
  /// "volume" or "area"; empty if the cells count alike.
  std::string weighting;
};

/// For resolved fields, by the cells' true sizes: first over all of `scene.cells`, and then for
/// each selection, which has none if it lies on another grid. Throws UsageError.
Task<std::vector<std::optional<Agreement>>> agreements(const Scene& scene, Expr x, Expr y,
                                                       std::vector<Highlight> selections);

}  // namespace sounder
