#pragma once

#include "core/data/axis.h"
#include "core/io/time/time_units.h"

namespace sounder {

/// From `units` and the `calendar` among `attributes`. None if they don't give dates.
std::optional<TimeUnits> time_units(std::string_view units,
                                    const std::vector<Attribute>& attributes);

/// The first date in a band's or a file's name, as an instant of the standard calendar. It reads
/// 2001-02-03 (with any of "-._/", and perhaps a time), 20010203, 2001-02, and MODIS's A2001034.
std::optional<double> find_date(std::string_view text);

/// As `find_date` for each of a set of files' names. Seen together they also tell hours that follow
/// a date (20010203_06), and dates that are only a month (200102) or a year.
std::vector<std::optional<double>> dates_in_names(const std::vector<std::string>& names);

/// An axis named "time" in days since 1970-01-01, with labels, from what `find_date` gives.
Axis dated_axis(const std::vector<double>& instants);

/// The axis that band names make if each holds a date and no two hold the same.
std::optional<Axis> dated_axis(const std::vector<std::string>& names);

}  // namespace sounder
