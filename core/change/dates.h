#pragma once

#include "core/change/settings.h"

namespace sounder::change {

/// The frames that a composite makes of a time axis.
struct Periods {
  /// One index for each year or season from the first to the last, empty ones too.
  Axis axis;
  /// The frames of each; none for a period that an end of the series cuts short.
  std::vector<Range> frames;
  /// What each frame of the time axis weighs in a mean: its duration, or 1 for a snapshot.
  std::vector<double> weights;
  /// About the periods that are cut short.
  std::vector<std::string> notices;
};

/// Throws UsageError if the axis has no dates in order, or no whole period of the chosen months.
Periods periods_of(const Axis& time, Range frames, const Preparation& preparation);

/// Whether the axis's coordinates can be read as years.
bool counts_years(const Axis& time);
/// The frames' times since the first: in years if it `counts_years`, else in the axis's units.
/// Throws UsageError unless they are in order.
std::vector<double> years_of(const Axis& time, Range frames);
/// Such as 2004.5, by the axis's calendar; without dates, its own coordinates.
std::vector<double> decimal_years(const Axis& time, Range frames);

/// In years. Frames that usually lie closer show the seasons.
constexpr double kLongestSeason = 0.75;
/// The median time from one of two or more frames to the next.
double usual_interval(const std::vector<double>& years);

}  // namespace sounder::change
