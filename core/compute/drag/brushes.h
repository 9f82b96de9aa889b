#pragma once

#include "core/lang/outline.h"

namespace sounder {

/// A brush within a filter.
struct FilterBrush {
  Outline outline;
  /// Equal for filters that differ only in this brush's shape.
  Digest family;
  /// Whether the filter holds nowhere outside the brush.
  bool bounds_filter = false;
};

/// The brushes of a filter that an index can follow, outermost first. A brush qualifies if the
/// filter only asks whether it holds, and floats can describe its outline.
std::vector<FilterBrush> brushes_in(const Expr& filter);

}  // namespace sounder
