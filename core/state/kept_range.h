#pragma once

#include "core/data/grid.h"

namespace sounder {

/// The indices of an axis that `cuts` keep.
inline Range kept_range(const Scope& cuts, const Axis& axis) {
  const auto cut = cuts.find(axis.name);
  return cut == cuts.end() ? Range{0, axis.size} : cut->second;
}

}  // namespace sounder
