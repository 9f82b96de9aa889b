#pragma once

#include "core/io/time/calendar.h"

namespace sounder {

/// A date as a person types it. What was left out is none.
struct TypedDate {
  std::optional<int> year;
  std::optional<int> month;
  std::optional<int> day;
  /// Since midnight.
  std::optional<int> seconds;
};

/// Reads 2020, 2020-03, 2020-03-15 12:00, 20200315, 15 Mar 2020, March 15, 2020, 15.3.2020, 3/2020,
/// 15 Mar and March. Throws UsageError for other text, and for what has two meanings, such as
/// 3/4/2020. It doesn't know which days a month has.
TypedDate parse_typed_date(std::string_view text);

}  // namespace sounder
