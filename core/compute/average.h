#pragma once

#include "core/compute/session.h"

namespace sounder {

/// Sums over all axes but one, weighted by the cells' true sizes, for each index of the remaining
/// axis.
struct SeriesSums {
  /// NaN where no cell counts. For directions it is the circular mean.
  std::vector<double> average;
  /// Of the values times the weights, and of the weights where there is a value; 0 for no cells.
  std::vector<double> integral;
  std::vector<double> size;
  /// What a size is in space: "volume", "area", "length" or "". Its units, such as "m3" or "m2 s",
  /// are "" if they are unknown, and "1" if it counts cells.
  std::string measure;
  std::string units;
};

/// Sums resolved `values` over `cells`, which include `axis` and may have a filter. It stores
/// nothing but the sums. Throws UsageError.
Task<SeriesSums> sums_along(Session& session, Expr values, Cells cells, std::string axis);

}  // namespace sounder
