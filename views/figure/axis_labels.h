#pragma once

#include "core/state/view_title.h"
#include "views/figure/figure.h"

namespace sounder {

/// A side of a plot along an axis's own coordinate.
Scale axis_scale(const AxisPtr& axis);

/// The expression by which a brush refers to the coordinate of `axis`, an axis of the expression
/// `field`. The data set itself may lack that axis, such as the distance along a typed section.
std::string coordinate_text(const Dataset& data, const std::string& field, const Axis& axis);

/// "point" for a field that lies at points, else "cell".
std::string cell_noun(const Expr& field);

/// "12.5 m": a value of a field, with its units if it has any.
std::string with_units(double value, const Expr& field);

}  // namespace sounder
