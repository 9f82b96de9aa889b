#pragma once

#include "core/state/store.h"

namespace sounder {

/// Cells of one dimension, by coordinate or date, as `--sel` takes them.
struct CoordinateRange {
  /// An axis's name or role, or lon, lat or depth. The same dimension of the other data sets is cut
  /// too, unless the name starts with a data set's.
  std::string dimension;
  /// "V" for the nearest, or "LO:HI" for those within; either end may be left out. A year or a
  /// month stands for all of it.
  std::string values;
};

/// The longitude at which an axis of `input` must start for the range to be in one piece; none if
/// it is in one piece already. Throws UsageError.
std::optional<double> start_for(const CoordinateRange& range, const Dataset& data,
                                const Dataset& input);

/// Cuts the axes. Cells whose places no axis holds, such as points and those of a curved grid, are
/// kept by a condition. Gives what the user should know. Throws UsageError.
std::vector<std::string> keep_range(Document& document, const CoordinateRange& range);

/// Throws UsageError if `dimension` names the axis as one data set's, and others have it too.
void check_not_shared(const std::string& dimension, const Axis& axis, const Dataset& data);

/// With the axes that only these expressions have, such as months, so that they can be cut.
Dataset with_axes_of(const std::vector<std::string>& texts, Dataset data);

/// What `typed_index` makes of a range's one value, by the name of the axis. Throws UsageError.
std::map<std::string, Index> nearest_indices(const CoordinateRange& range, const Dataset& data);

namespace commands {

/// Replaces earlier cuts of the same axes with these ranges. Applying it throws UsageError.
Command keep_ranges(std::vector<CoordinateRange> ranges);

}  // namespace commands
}  // namespace sounder
