#pragma once

#include <array>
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

// Robinson's table, fitted by polynomials in the squared latitude, in radians. They give the length
// of a parallel, and its height over its latitude, and lie within 0.3° of the table.
constexpr std::array kRobinsonLength{0.8476593, -0.09107263, -0.1374232,
                                     0.1188982, -0.05135455, 0.008556857};
constexpr std::array kRobinsonHeight{0.9576333, 0.02614108, -0.04995019, 0.02248556, -0.005255506};

/// Mollweide's auxiliary angle is found by this many of Newton's steps.
constexpr int kMollweideSteps = 3;
/// In degrees: how far beyond the equator a conic map reaches.
constexpr double kConeReach = 30;

}  // namespace sounder::map_constants
