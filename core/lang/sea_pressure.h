#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

/// The sea pressure at the cells of `values`, in dbar: from their depth and latitude, their
/// pressure axis, or a variable of `data` that holds either. Cells without levels lie at the
/// surface. Throws UsageError if they have levels, or had them, and nothing tells how deep those
/// are.
Expr sea_pressure(const Expr& values, const Dataset& data);

/// Whether anything tells the depth or the pressure of a field's cells.
bool has_sea_pressure(const Field& field, const Dataset& data);

}  // namespace sounder
