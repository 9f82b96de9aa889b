#include "core/lang/selections.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/lang/walk.h"

namespace sounder {

Expr selection_named(std::string_view name, const Dataset& data) {
  const auto found = std::ranges::find(data.selections, name, &Field::name);
  return found == data.selections.end() ? nullptr : load(*found);
}

Expr with_selections_on(const Grid& grid, const Expr& expr, const Dataset& data) {
  if (!expr || data.selections.empty() || join(grid, expr->grid)) return expr;
  const auto is_selection = [&](const Node& node) {
    return node.field && std::ranges::count(data.selections, node.field) > 0;
  };
  // What is reduced, or is a field of its own, stays where it is.
  const auto leads_to_one = [&](const Node& node) {
    return node.kind == Node::Kind::operation || is_selection(node);
  };
  try {
    Expr moved = rewrite(expr, leads_to_one, [&](const Node& node, std::vector<Expr> operands) {
      if (!is_selection(node)) return with_operands(node, std::move(operands));
      // A selection that names itself must not be followed for ever.
      Dataset others = data;
      std::erase(others.selections, node.field);
      const FieldPtr there = data.selections_elsewhere.at(node.field->name())(grid, others);
      return load(there ? there : node.field);
    });
    return join(grid, moved->grid) ? moved : expr;
  } catch (const UsageError&) {
    return expr;  // it has other fields of its first grid too
  }
}

void carry_selections(std::vector<lang::Value>& operands, const Dataset& data) {
  if (data.selections.empty()) return;
  std::vector<Grid> grids;
  for (const lang::Value& operand : operands) {
    const auto* own = std::get_if<Expr>(&operand);
    if (own != nullptr && std::ranges::none_of(grids, [&](const Grid& known) {
          return known.axes == (*own)->grid.axes;
        })) {
      grids.push_back((*own)->grid);
    }
  }
  for (lang::Value& operand : operands) {
    auto* own = std::get_if<Expr>(&operand);
    for (std::size_t n = 0; own != nullptr && n < grids.size(); ++n) {
      const Grid before = (*own)->grid;
      *own = with_selections_on(grids[n], *own, data);
      if ((*own)->grid.axes == before.axes) continue;
      // So that a selection among the others doesn't move the opposite way.
      std::erase_if(grids, [&](const Grid& known) { return known.axes == before.axes; });
      break;
    }
  }
}

}  // namespace sounder
