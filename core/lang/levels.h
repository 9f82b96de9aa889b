#pragma once

#include "core/lang/expr.h"

namespace sounder {

// These throw UsageError.

/// The axis along which `values` go down: their levels, or the samples of their profiles.
AxisPtr column_axis(const Expr& values);

/// In metres below sea level.
Expr depth_of_cells(const Expr& values);

/// `values` where `guide` first reaches `level` from the surface down, by linear interpolation.
/// Cells where the guide is missing are passed over.
Expr on_level(const Expr& values, const Expr& guide, const Expr& level);

}  // namespace sounder
