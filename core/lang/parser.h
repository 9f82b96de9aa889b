#pragma once

#include "core/data/dataset.h"
#include "core/lang/expr.h"

namespace sounder {

/// The field of exactly that name if there is one, else `text` as an expression over `data`.
/// Where several axes share a role, x, y, z, i, j and k mean those of the fields named in the
/// text, else those of `context`. Throws UsageError.
Expr parse_expression(std::string_view text, const Dataset& data, const Grid& context = {});

/// "long name (units)" if `expr` is a plain field, else likewise with the text that it was parsed
/// from.
std::string caption(const Expr& expr, std::string_view text);

}  // namespace sounder
