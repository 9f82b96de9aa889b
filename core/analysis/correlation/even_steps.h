#pragma once

#include "core/data/axis.h"

namespace sounder {

/// A time axis laid out in equal steps from its earliest time on, absent ones included.
struct EvenSteps {
  AxisPtr axis;
  /// The stored index of each step, or -1.
  std::vector<Index> sources;

  /// The most steps in a row that are all present.
  Index longest_run() const;
};

/// None if the `kept` times rise evenly as they are. Months count as equal steps. Throws UsageError
/// if the times follow no step, or take more than `most`.
std::optional<EvenSteps> even_steps(const Axis& time, Range kept, Index most);

}  // namespace sounder
