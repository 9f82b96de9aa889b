#pragma once

#include <string>
#include <string_view>

namespace sounder {

/// Typesets units as a journal prints them: "m s⁻¹" for "M/S" or "meter second-1", and "°C" for
/// "degC". Those that it doesn't understand stay as they are.
std::string typeset_units(std::string_view units);

}  // namespace sounder
