#pragma once

// Fields on the faces of one model's cells meet the others at the centres.

#include "core/data/dataset.h"
#include "core/geo/regrid/geometries.h"
#include "core/lang/expr.h"

namespace sounder {

/// Moves `a` and `b` to the cells' centres along each axis on which one is staggered against the
/// other. Both are unchanged unless they belong to one model. Each field in them is moved, and not
/// their result, so `u * u` becomes the square of u at the centre. Resolved expressions stay
/// resolved. Of two layers of one image, the coarser moves to the finer one's pixels.
void meet(Expr& a, Expr& b);

/// `expr`, which may be null, on `cells` of the same model, as a selection must be to show there;
/// or unchanged. A face takes what holds at the centre of its own cell.
Expr on_model_cells(const Expr& expr, const FieldInfo& cells);

/// What `meet` does to each of the two.
std::array<std::vector<FacesToCentres>, 2> moves_to_meet(const Node& a, const Node& b);

/// The centres' positions and sizes can only be estimated from two staggered fields. This gives an
/// expression made from them the model's exact geometry, if a variable of `data` lies at the
/// centres.
Expr with_model_geometry(const Expr& expr, const Dataset& data);

/// Whether it is a velocity or a transport, which is 0 at a wall.
bool is_flow(const Expr& values);

/// For a field that `meet` has made of resolved values: the step that computes it. Else null.
const Node* step_behind(const Field& field);

}  // namespace sounder
