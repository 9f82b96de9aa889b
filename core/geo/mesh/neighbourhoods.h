#pragma once

#include "core/geo/ground.h"
#include "core/geo/regrid/sparse_weights.h"

namespace sounder {

/// For each cell of a mesh: itself, and then the cells that share a corner with it. In place of
/// weights both lists hold how far each lies from it, in metres.
struct Neighbourhoods {
  SparseWeights east;
  SparseWeights north;
};

/// It may take seconds. Throws as `weights_in_parts` does.
Neighbourhoods neighbourhoods_of(const Ground& mesh, WorkProgress& progress);

}  // namespace sounder
