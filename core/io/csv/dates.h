#pragma once

#include "core/io/csv/point_table.h"

namespace sounder::csv {

/// When the points of a table were observed.
struct PointDates {
  /// In seconds since 1970 in UTC; NaN where a row has no date. Empty if the table has none.
  std::vector<double> instants;
  /// The columns that were used for the dates, and hold nothing else.
  std::vector<const TextColumn*> columns;
};

/// From a column of dates, with the times of day in it or beside it; or from columns of years,
/// months and days. Throws DataError for a cell that is no date, and if days and months can't be
/// told apart.
PointDates read_dates(const PointTable& table);

}  // namespace sounder::csv
