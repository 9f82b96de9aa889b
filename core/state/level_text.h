#pragma once

#include "core/compute/request.h"

namespace sounder {

/// The levels of contours or of steps of colour, as the user asks for them.
struct LevelChoice {
  /// If there are any, just these, ascending.
  std::vector<double> listed;
  /// Else, if it is above 0, its multiples.
  double interval = 0;
  /// Else about so many steps between round levels.
  int count = 10;
  /// In a range that was typed in, just so many.
  bool is_exact = false;

  /// Those of an interval that is round for `range`, unless it has its own. They cover the range.
  /// Throws UsageError if they are too many.
  std::vector<double> covering(Interval range) const;
};

/// From "", "auto", "A,B,…", "FIRST:LAST:INTERVAL", "every INTERVAL" or "about COUNT". Throws
/// UsageError.
LevelChoice parse_levels(std::string_view text);
/// The same, but one number is a count, and a list has two levels or more.
LevelChoice parse_steps(std::string_view text);

}  // namespace sounder
