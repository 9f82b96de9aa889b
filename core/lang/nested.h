#pragma once

// Layers of one image at several resolutions, such as MODIS's bands at 500 m and flags at 1 km.

#include "core/lang/expr.h"

namespace sounder {

/// `expr` on the pixels of `cells`, if both cover the same part of one map and each coarse pixel is
/// a whole block of fine ones; else unchanged. A coarse pixel is repeated. A block of fine pixels
/// gives its middle pixel, but only if `coarsens`.
Expr on_nested_pixels(const Expr& expr, const FieldInfo& cells, bool coarsens);

}  // namespace sounder
