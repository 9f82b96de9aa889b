#pragma once

#include "core/lang/expr.h"

namespace sounder {

/// Potential density at the surface less 1000, in kg/m³, by EOS-80 (UNESCO 1981), from practical
/// salinity and potential temperature in °C.
Expr sigma0(const Expr& salinity, const Expr& temperature);
double sigma0(double salinity, double temperature);

}  // namespace sounder
