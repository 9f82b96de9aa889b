#pragma once

#include "core/lang/regridding.h"

namespace sounder {

/// Resolved values at the two faces of each centre. Both are missing where the grid lacks one.
struct FaceValues {
  /// `period` is that of the ground that the faces lie on.
  FaceValues(const Expr& values, const FacesToCentres& move, Index period);

  /// The mean of the faces that have values.
  Expr mean() const;
  /// A face without a value is a wall, and counts as 0. Missing between two walls.
  Expr mean_with_walls() const;

  Expr before;
  Expr after;
};

/// What a step of the kind `centre` gives, of resolved operands.
Expr centred(const Node& node, const std::vector<Expr>& operands);

/// With `to` in place of the axis `from`: at index i the values at i + `by`, round the globe along
/// x if `period` isn't 0.
Expr moved_by(const Expr& values, const Axis& from, const AxisPtr& to, Index by, Index period);

Expr or_zero(const Expr& values);

}  // namespace sounder
