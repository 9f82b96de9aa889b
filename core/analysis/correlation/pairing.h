#pragma once

#include "core/analysis/scene.h"

namespace sounder {

/// Two fields on the cells where they meet.
struct Pairing {
  Expr a;
  Expr b;
  Cells cells;
};

/// Pairs `a` and `b` within `scope` and the scene's narrowing. A field is repeated along the axes
/// that it lacks, and vertical axes meet on the levels that they share. Nothing if the two have no
/// axis in common, or lie on conflicting axes.
std::optional<Pairing> pair_up(const Scene& scene, Expr a, Expr b, const Scope& scope);

/// The selection with that id, if it has steps.
Task<std::optional<Highlight>> drawn_selection(const Scene& scene, int id);

}  // namespace sounder
