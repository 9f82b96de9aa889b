#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sounder {

/// Takes a value from one unit to another.
struct Conversion {
  double scale = 1;
  double offset = 0;

  double operator()(double value) const { return value * scale + offset; }
  bool operator==(const Conversion&) const = default;
};

/// The conversion that UDUNITS-2 finds, after spellings that are common in the Earth sciences ("DEG
/// C", "psu", "mb") are translated for it. Equal texts need no conversion, even if they are
/// unknown. None for other unknown units, units of different kinds, and dates. Any thread. Throws
/// DataError if UDUNITS-2 has no database.
std::optional<Conversion> conversion(std::string_view from, std::string_view to);

/// What one of `units` is in metres to the power of `power`: 1e-4 for "cm^2" and 2. Nothing if
/// the units are unknown or of another kind.
std::optional<double> in_metres(std::string_view units, int power = 1);

/// `a` times `b` to a power, as CF writes it: "m2 s-2". It is "1" if all cancels, and "" if either
/// is "", is a date's, or would be left with a fractional power.
std::string unit_product(std::string_view a, std::string_view b, double power = 1);

/// Whether the units are one of the ways to say that a salinity is about 35: psu, ppt, g/kg, 1e-3
/// or 1.
bool is_salinity_scale(std::string_view units);
/// Whether the units are those of a temperature. It needs no database.
bool is_temperature_unit(std::string_view units);

}  // namespace sounder
