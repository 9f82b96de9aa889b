#pragma once

// The thermodynamic equation of seawater of 2010, of Absolute Salinity in g/kg, temperatures in °C
// and sea pressure in dbar. T is a double or an Expr.

#include "core/lang/expr.h"

namespace sounder::teos10 {

/// The Absolute Salinity of seawater of standard composition, for each unit of practical salinity.
constexpr double kPerPractical = 35.16504 / 35;

/// Density less 1000, in kg/m³.
template <class T>
T sigma(const T& salinity, const T& conservative, const T& dbar);

template <class T>
T conservative_from_potential(const T& salinity, const T& potential);
Expr potential_from_conservative(const Expr& salinity, const Expr& conservative);
Expr potential_from_in_situ(const Expr& salinity, const Expr& in_situ, const Expr& dbar);

}  // namespace sounder::teos10
