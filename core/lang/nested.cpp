#include "core/lang/nested.h"

#include "core/io/nested_pixels.h"
#include "core/lang/node.h"
#include "core/lang/regridding.h"
#include "core/lang/walk.h"

namespace sounder {

Expr on_nested_pixels(const Expr& expr, const FieldInfo& cells, bool coarsens) {
  const AxisPtr own = expr->grid.find(Role::x);
  const AxisPtr other = cells.grid.find(Role::x);
  if (!own || !other || (own->size > other->size && !coarsens) || expr->has_deferred ||
      !expr->extent.empty() || !io::are_nested(describe(*expr), cells))
    return expr;
  bool is_whole = true;
  const Expr moved = rewrite(
      expr, [](const Node& node) { return node.grid.rank() > 0; },
      [&](const Node& node, std::vector<Expr> operands) {
        if (node.kind == Node::Kind::view) return operands[0];
        if (node.kind != Node::Kind::field) return with_operands(node, std::move(operands));
        is_whole = is_whole && !node.field->is_computed();
        return load(io::on_pixels_of(node.field, cells));
      });
  return is_whole ? moved : expr;
}

}  // namespace sounder
