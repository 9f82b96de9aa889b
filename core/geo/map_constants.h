#pragma once

#include <numbers>

#include "core/geo/sphere.h"

namespace sounder::map_constants {

/// The sphere's radius in map units, and that of a polar map's equator.
constexpr double kRadius = 1 / kDegree;
constexpr double kPolarRim = 2 * kRadius;

// Equal Earth (Šavrič, Patterson and Jenny, 2018): y is a polynomial in the parametric latitude t.
constexpr double kA1 = 1.340264;
constexpr double kA2 = -0.081106;
constexpr double kA3 = 0.000893;
constexpr double kA4 = 0.003796;
constexpr double kSinPole = std::numbers::sqrt3 / 2;

}  // namespace sounder::map_constants
