#pragma once

#include <cmath>

#include "core/data/axis.h"
#include "core/io/time/time_units.h"

namespace sounder {

/// The units that turn the axis's values into dates; none unless it has dates.
std::optional<TimeUnits> date_units_of(const Axis& time);

/// The day of an instant. A stamp at midnight may be stored a hair before it.
Date date_at(double instant, Calendar calendar);
// Months are counted from January of the year 0.
Index month_of(double instant, Calendar calendar);
double start_of_month(Index month, Calendar calendar);

/// Each frame's month if the frames are monthly: no two share a month, and most follow one another
/// at the same time of it. Else none.
std::vector<Index> monthly_steps(const Axis& time, Range frames);

/// The time that each step of an axis stands for: in seconds if it has dates, else in its units.
class TimeSteps {
 public:
  explicit TimeSteps(const Axis& time);

  /// Whether bounds or months tell how long the steps are. Otherwise they are snapshots.
  bool are_intervals() const { return are_intervals_; }
  /// The middle of a step's bounds or its month; else its stamp.
  double centre(Index i) const { return centres_[i]; }
  /// The time from the centre of step `i` to that of a step that would follow it; infinite if
  /// unknown.
  double step(Index i) const { return are_intervals_ ? lengths_[i] : usual_step_; }
  /// The duration of each step. A snapshot lasts halfway to its neighbours, but not into a gap in
  /// the series. Empty if there is only one snapshot.
  const std::vector<double>& lengths() const { return lengths_; }

 private:
  std::vector<double> centres_;
  std::vector<double> lengths_;
  bool are_intervals_ = false;
  double usual_step_ = INFINITY;
};

double median_of(std::vector<double> values);

}  // namespace sounder
