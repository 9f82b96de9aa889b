#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

/// The value of a built-in function. Throws UsageError for an unknown name or wrong arguments.
Expr call_builtin(std::string_view name, const std::vector<Expr>& arguments, const Dataset& data);

}  // namespace sounder
