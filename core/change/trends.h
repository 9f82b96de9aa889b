#pragma once

#include "core/change/series.h"

// Each cell's trend and largest break, as fields without names. The series must have a time axis.
// Computing them throws what `check_trend` throws.

namespace sounder::change {

struct TrendFields {
  /// Theil and Sen's.
  FieldPtr slope;
  FieldPtr p;
  /// 1 or 0, with the false discovery rate held at 5% over all cells (Benjamini and Hochberg).
  FieldPtr discovered;
  /// The 95% interval, and the fitted series. They are null for Mann and Kendall's test.
  FieldPtr low;
  FieldPtr high;
  FieldPtr fit;
};
TrendFields trend_fields(const Series& series, TrendTest test);

struct BreakFields {
  FieldPtr year;
  FieldPtr change;
  FieldPtr p;
  FieldPtr fit;
};
BreakFields break_fields(const Series& series);

/// Throws NothingToSearch or UsageError if the series has no trend. Gives notices.
Task<std::vector<std::string>> check_trend(Session& session, Series series, TrendTest test);

}  // namespace sounder::change
