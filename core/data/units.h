#pragma once

#include <optional>
#include <string_view>

namespace sounder {

/// Takes a value from one unit to another.
struct Conversion {
  double scale = 1;
  double offset = 0;

  double operator()(double value) const { return value * scale + offset; }
  bool operator==(const Conversion&) const = default;
};

/// By UDUNITS-2, after the spellings of this field ("DEG C", "psu", "mb") are put in its terms.
/// Equal texts need no conversion, even if they are unknown. None for other unknown units, units
/// of different kinds, and dates. Any thread. Throws DataError if UDUNITS-2 has no database.
std::optional<Conversion> conversion(std::string_view from, std::string_view to);

/// What one of `units` is in metres to the power of `power`: 1e-4 for "cm^2" and 2. Nothing if
/// the units are unknown or of another kind.
std::optional<double> in_metres(std::string_view units, int power = 1);

}  // namespace sounder
