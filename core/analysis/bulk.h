#pragma once

#include "core/analysis/scene.h"

namespace sounder {

/// The range of `values` without far tails. Its core leaves out 1% at each end. If nothing lies
/// more than one and a half times the core's length beyond it, this is the whole range; else the
/// core and a quarter of its length on both sides. It goes by counts, so all back ends agree.
Task<Interval> bulk_range(Session& session, Cells cells, Expr values);

/// As `pair_ranges`, with the bulk of each.
Task<Window> bulk_ranges(Session& session, Cells cells, Expr x, Expr y);

}  // namespace sounder
