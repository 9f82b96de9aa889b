#pragma once

#include "core/lang/expr.h"

namespace sounder {

/// The values of `measure`, a factor of the size of the cells of `info`. The areas of a large image
/// would take twice the memory of the image, so they become a short sum of a row times a column:
/// one term between meridians and parallels, and a few, true to a millionth, on a projection.
Expr load_measure(const FieldPtr& measure, const FieldInfo& info);

}  // namespace sounder
