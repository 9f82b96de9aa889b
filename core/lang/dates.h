#pragma once

#include "core/io/time/time_units.h"
#include "core/lang/syntax/syntax.h"
#include "core/lang/value.h"

namespace sounder::lang {

/// None unless the field holds dates.
std::optional<TimeUnits> units_of_time(const Field& field);

/// The field of times that `value` is a part of, such as a time axis's coordinate; or null.
FieldPtr time_of(const Value& value);

/// Whether a term that is compared with `time` is a date, though it isn't written as a whole one:
/// "2000-01-01" in quotes, or 2000-01. Throws UsageError for what looks like a date but would be
/// worked out as a number, such as 2000/01/01.
bool stands_for_date(const Term& term, const Field& time);

}  // namespace sounder::lang
