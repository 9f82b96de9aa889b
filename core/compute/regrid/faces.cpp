#include "core/compute/regrid/faces.h"

#include "core/compute/regrid/blend.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"
#include "core/lang/longitudes.h"
#include "core/lang/node.h"
#include "core/lang/staggered.h"

namespace sounder {
namespace {

/// An index of `axis`, round the globe along x; or -1.
Index index_within(const Axis& axis, Index index, Index period) {
  if (axis.role == Role::x) index += index < 0 ? period : index >= axis.size ? -period : 0;
  return index >= 0 && index < axis.size ? index : -1;
}

bool has_both_faces(const FacesToCentres& move, Index centre, Index period) {
  const Index first = move.face_before(centre);
  return index_within(*move.faces, first, period) >= 0 &&
         index_within(*move.faces, first + 1, period) >= 0;
}

Expr at_face(const Expr& values, const FacesToCentres& move, Index period, Index further) {
  if (!values->grid.position(move.faces->name)) return values;
  std::vector<Index> sources(move.centres->size, -1);
  for (Index i = 0; i < move.centres->size; ++i) {
    if (has_both_faces(move, i, period))
      sources[i] = index_within(*move.faces, move.face_before(i) + further, period);
  }
  return blend_along(values, move.faces->name, move.centres, picking_weights(sources),
                     kernel::Needs::all);
}

}  // namespace

Expr or_zero(const Expr& values) {
  return choose(unary(Op::is_missing, values), constant(0), values);
}

Expr moved_by(const Expr& values, const Axis& from, const AxisPtr& to, Index by, Index period) {
  std::vector<Index> sources;
  for (Index i = 0; i < to->size; ++i) sources.push_back(index_within(from, i + by, period));
  return blend_along(values, from.name, to, picking_weights(sources), kernel::Needs::all);
}

FaceValues::FaceValues(const Expr& values, const FacesToCentres& move, Index period)
    : before(at_face(values, move, period, 0)), after(at_face(values, move, period, 1)) {}

Expr FaceValues::mean() const {
  return choose(unary(Op::is_missing, before), after,
                choose(unary(Op::is_missing, after), before, (before + after) * 0.5));
}

Expr FaceValues::mean_with_walls() const {
  return choose(unary(Op::is_missing, before), after, before + or_zero(after)) * 0.5;
}

Expr centred(const Node& node, const std::vector<Expr>& operands) {
  const Regridding& step = *node.deferred->regridding;
  const Index period = Ground::of(describe(*node.operands[0]))->period();
  const std::optional<Directions> compass =
      holds_longitudes(node.operands[0]) ? Directions{360} : Directions::of(node.operands[0]);
  Expr values = operands[0];
  Expr inside = constant(1);
  for (const FacesToCentres& move : step.moves) {
    if (move.side == 0) {
      values = moved_by(values, *move.faces, move.centres, 0, 0);
      continue;
    }
    FaceValues faces(values, move, period);
    if (compass) faces.after = faces.before + compass->shortest(faces.after - faces.before);
    values = is_flow(node.operands[0]) ? faces.mean_with_walls() : faces.mean();
    if (operands.size() > 1)
      inside = where_present(inside, at_face(load(index_field(move.faces)), move, period, 0));
  }
  if (operands.size() > 1) {
    const Expr still = where_present(inside * 0.0, operands[1]);
    values = choose(unary(Op::is_missing, values), still, values);
  }
  return retyped(values, node.precision, Node::PrecisionRank::value);
}

}  // namespace sounder
