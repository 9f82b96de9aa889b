#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// A side of a plot along an axis's own coordinate.
Scale axis_scale(const AxisPtr& axis);

/// "depth 10 m, 1981-07-01": where `cells` stand on the axes of which they take one index.
std::string describe_position(const Cells& cells);

/// "12.5 m": a value of a field, with its units if it has any.
std::string with_units(double value, const Expr& field);

}  // namespace sounder
