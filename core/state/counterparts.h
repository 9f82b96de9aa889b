#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

/// The quantity that `like` holds, as the variables on `grid` have it: in the units of `like`, and
/// for seawater of its kind. `like` may be scaled or shifted by numbers. Null if no variable there
/// holds it, or it can't be converted.
Expr counterpart(const Expr& like, const Grid& grid, const Dataset& data);

/// The field's name in lower case, without its data set's name or its group.
std::string bare_name(const Field& field);

}  // namespace sounder
