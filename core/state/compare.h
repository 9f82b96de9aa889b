#pragma once

#include "core/state/store.h"

namespace sounder {

/// What to compare, as the user gives it.
struct Comparison {
  /// Whose cells the two meet on, if they lie on different grids.
  enum class Cells { automatic, first, second };

  std::string first;
  /// The reference, which is taken away from the first.
  std::string second;
  /// `automatic` takes points if either is a table of them, and else the first's.
  Cells cells = Cells::automatic;
  /// In metres. None: on each level.
  std::optional<double> depth;
};

/// The expressions of a comparison, all in the first one's units and kind of temperature.
struct ComparedFields {
  /// On the same cells.
  std::array<std::string, 2> met;

  std::string difference() const;
};

/// Throws UsageError.
ComparedFields compared_fields(const Comparison& comparison, const Dataset& data);

namespace commands {

/// Adds the difference as a field, and views of the two on one scale, of the difference, and of one
/// against the other; for points, of the difference by depth too. With `alone` they take the place
/// of the other views.
Command compare(Comparison comparison, bool alone);

}  // namespace commands
}  // namespace sounder
