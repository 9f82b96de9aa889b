#pragma once

#include "core/lang/expr.h"
#include "views/figure/figure.h"

namespace sounder {

/// Adds labelled lines of equal density to a figure of salinity and temperature, either way round.
/// The summary then says which kinds of salinity and temperature the lines assume.
void add_isopycnals(Figure& figure, const Expr& x, const Expr& y);

}  // namespace sounder
