#pragma once

#include "core/io/write.h"
#include "core/lang/expr.h"
#include "core/state/document.h"

namespace sounder {

/// `output_of` for a value of a document with any number of inputs. Axes and positions get the
/// names that their own files gave them, and what attributes refer to comes from those files.
Output plain_output(const Expr& value, const Grid& grid, const Document& document);

}  // namespace sounder
