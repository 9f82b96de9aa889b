#pragma once

#include "core/data/dataset.h"
#include "core/io/metadata.h"

namespace sounder::io {

/// Gives a time axis of one step to the variables of each file where they have none, if the file
/// has a date (a scalar time, an attribute, or in its name) and a variable that a file of another
/// date has too.
void stack_by_date(std::vector<Dataset>& parts, Notices& notices);

/// All the steps that several files have along one time axis.
struct Timeline {
  /// In the units of the earliest file.
  AxisPtr axis;
  /// For each file, where each of its own steps lies on `axis`; empty if it lacks the axis.
  std::vector<std::vector<Index>> steps;

  /// Whether each file that has the axis has all of it, in order.
  bool is_shared() const;
};

/// Throws DataError if the calendars differ.
Timeline merge_times(const std::vector<Dataset>& parts, const std::string& name, Notices& notices);

}  // namespace sounder::io
