#pragma once

#include "core/io/envi/header.h"

namespace sounder::envi {

/// A header's coordinate system, as `find_crs` reads it; or "". `words` are those of `map info`:
/// the projection's name, then its zone, hemisphere and datum, as far as it has them.
std::string system_of(const Header& header, const std::vector<std::string_view>& words,
                      io::Notices& notices);

/// The length in metres of the `units` of `map info`, which are spelled as `lower_alnum` gives
/// them.
std::optional<double> length_of_unit(std::string_view units);
/// The reverse; "" if ENVI has no name for it.
std::string_view name_of_unit(double metres);

}  // namespace sounder::envi
