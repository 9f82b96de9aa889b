#pragma once

#include "core/change/dates.h"
#include "core/change/series.h"

// Fields that are computed from a series' frames, cell by cell.

namespace sounder::change {

/// One frame for each range of `frames`, along `axis`, which takes the place of the time axis.
FieldPtr composite_field(const Series& series, std::string name, AxisPtr axis,
                         const Periods& periods, Preparation::Summary summary);

struct TrendFields {
  /// Theil and Sen's.
  FieldPtr slope;
  /// Mann and Kendall's.
  FieldPtr p;
};

/// The series must have a time axis. Computing them throws what `check_trend` throws.
TrendFields trend_fields(const Series& series, std::string slope_name, std::string p_name);

/// Throws NothingToSearch or UsageError if the series has no trend. Gives notices.
Task<std::vector<std::string>> check_trend(Session& session, Series series);

}  // namespace sounder::change
