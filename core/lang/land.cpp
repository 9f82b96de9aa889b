#include "core/lang/land.h"

#include <algorithm>

#include "core/io/fields.h"
#include "core/lang/arithmetic.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

bool is_position(const FieldPtr& field, const Dataset& data) {
  const Grid& grid = field->grid();
  // Coordinates, indices and depths of one axis.
  if (grid.rank() == 1 && field->pin() == nullptr &&
      (grid.axes[0]->name == field->name() ||
       (grid.axes[0]->role != Role::other && std::ranges::count(data.variables, field) == 0)))
    return true;
  return std::ranges::any_of(data.variables, [&](const FieldPtr& variable) {
    return std::ranges::any_of(kGeometryParts, [&](auto part) {
      const FieldPtr& own = variable->info().geometry.*part;
      return own && own->id() == field->id();
    });
  });
}

/// What an expression is made of, down to its fields and deferred steps.
struct Ingredients {
  /// The tested fields with the most axes, not counting positions. Fields with fewer axes are left
  /// out, since a surface's values say nothing of the sea floor.
  std::vector<Expr> tested;
  bool has_selection = false;
  bool asks_for_missing = false;

  Ingredients(const Expr& values, const Dataset& data) {
    add(values, data);
    for (const Node* node : post_order(values, [](const Node& own) { return !own.deferred; })) {
      // A choice that only passes on another field's missing cells doesn't count as a test for
      // them.
      const bool hands_on = node->op == Op::choose && is_constant(node->operands[1]) &&
                            std::isnan(node->operands[1]->number);
      for (const Expr& operand : node->operands) {
        if (!hands_on || operand->op != Op::is_missing) add(operand, data);
      }
    }
  }

  void add(const Expr& part, const Dataset& data) {
    has_selection |= std::ranges::count(data.selections, part->field) > 0;
    asks_for_missing |= part->op == Op::is_missing;
    const bool has_values =
        part->deferred || (part->kind == Node::Kind::field && !is_position(part->field, data));
    const std::size_t most = tested.empty() ? 1 : tested[0]->grid.rank();
    if (!has_values || part->grid.rank() < most) return;
    if (part->grid.rank() > most) tested.clear();
    if (std::ranges::none_of(tested, [&](const Expr& own) { return own->key == part->key; }))
      tested.push_back(part);
  }
};

/// The first variable with the most axes that lies on `grid` and more; or null.
FieldPtr widest_variable(const Grid& grid, const Dataset& data) {
  FieldPtr best;
  for (const FieldPtr& variable : data.variables) {
    // A number belongs to the first variable's grid.
    const Grid& wanted = grid.rank() > 0 ? grid : data.variables[0]->grid();
    if (io::lies_within(wanted, variable->grid()) &&
        (!best || variable->grid().rank() > best->grid().rank()))
      best = variable;
  }
  return best;
}

}  // namespace

Expr without_land(const Expr& values, const Dataset& data) {
  const Ingredients parts(values, data);
  const bool is_condition = values->precision_rank == Node::PrecisionRank::condition;
  if (parts.asks_for_missing || !(is_constant(values) || is_condition || parts.has_selection))
    return values;
  Expr land;
  for (const Expr& own : parts.tested)
    land = both(land, unary(Op::is_missing, view(own, own->grid, {})));
  if (land) return choose(land, constant(NAN), values);
  const FieldPtr sea = widest_variable(values->grid, data);
  return sea ? where_present(values, load(sea)) : values;
}

}  // namespace sounder
