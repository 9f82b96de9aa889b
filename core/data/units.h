#pragma once

#include <optional>
#include <string_view>

namespace sounder {

/// What one of `units` is in metres to the power of `power`: 1e-4 for "cm^2" and 2. Nothing if
/// the units are unknown or of another kind.
std::optional<double> in_metres(std::string_view units, int power = 1);

}  // namespace sounder
