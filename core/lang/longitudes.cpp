#include "core/lang/longitudes.h"

#include <algorithm>
#include <map>

#include "core/geo/degrees.h"
#include "core/lang/arithmetic.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

/// Whether the node is an "and": made by &&, or by & with its result compared with 0.
bool is_conjunction(const Node& node) {
  if (node.kind != Node::Kind::operation) return false;
  const auto is_condition = [](const Expr& own) {
    return own->precision_rank == Node::PrecisionRank::condition;
  };
  if (node.op == Op::bit_and) return std::ranges::all_of(node.operands, is_condition);
  if (node.op != Op::not_equal) return node.op == Op::logical_and;
  const Node& joined = *node.operands[0];
  return joined.op == Op::bit_and && is_conjunction(joined) && is_constant(node.operands[1]) &&
         node.operands[1]->number == 0;
}

/// The longitudes that `node` compares with a number, or null.
Expr bounded_longitudes(const Node& node) {
  if (node.kind != Node::Kind::operation || (node.op != Op::less && node.op != Op::less_equal))
    return nullptr;
  for (const int side : {0, 1}) {
    if (is_constant(node.operands[1 - side]) && holds_longitudes(node.operands[side]))
      return node.operands[side];
  }
  return nullptr;
}

/// One condition for all these bounds on a field of longitudes, modulo 360°; null unless they bound
/// it from both sides.
Expr within_bounds(const std::vector<const Node*>& bounds) {
  double west = -INFINITY;
  double east = INFINITY;
  for (const Node* bound : bounds) {
    if (is_constant(bound->operands[0])) west = std::max(west, bound->operands[0]->number);
    if (is_constant(bound->operands[1])) east = std::min(east, bound->operands[1]->number);
  }
  // From 170 to -170 is eastwards across the date line, and from 350 to 10 across Greenwich.
  const double lift =
      east < west && west - east < 360 && (east < 0 ? west > 0 : west > 180 && east < 180) ? 360
                                                                                           : 0;
  east += lift;
  if (!(east >= west && east - west <= 360)) return nullptr;
  const auto holds_for = [&](const Expr& longitude) {
    Expr all;
    for (const Node* bound : bounds) {
      std::vector<Expr> sides = bound->operands;
      if (is_constant(sides[1])) sides[1] = constant(sides[1]->number + lift);
      sides[is_constant(sides[0]) ? 1 : 0] = longitude;
      all = both(all, operation(bound->op, std::move(sides)));
    }
    return all;
  };
  const Expr stored = bounded_longitudes(*bounds[0]);
  const Expr turned = wrapped(stored, west);
  // A whole turn ends on the meridian where it starts.
  return east - west < 360
             ? holds_for(turned)
             : operation(Op::logical_or, {holds_for(turned), holds_for(turned + 360)});
}

}  // namespace

bool holds_longitudes(const Expr& expr) {
  if (!expr->field) return false;
  const FieldInfo& info = expr->field->info();
  if (info.grid.rank() == 1 && info.grid.axes[0]->name == info.name)
    return is_longitude(*info.grid.axes[0]);
  return is_longitude(
      {.name = info.name, .units = info.units, .values = {0}, .attributes = info.attributes});
}

Expr wrapped(const Expr& longitude, double west) {
  return longitude - unary(Op::floor, (longitude - west) / 360) * 360;
}

std::optional<double> start_of_turn(const Expr& expr) {
  const Node* difference = expr.get();
  for (const std::size_t operand : {1, 0, 0, 0}) {
    if (difference->operands.size() <= operand) return std::nullopt;
    difference = difference->operands[operand].get();
  }
  if (difference->operands.size() != 2 || !is_constant(difference->operands[1]))
    return std::nullopt;
  const double west = difference->operands[1]->number;
  return wrapped(expr->operands[0], west)->key == expr->key ? std::optional(west) : std::nullopt;
}

Expr between_meridians(const Expr& condition) {
  const auto takes_part = [](const Node& node) {
    return is_conjunction(node) || bounded_longitudes(node);
  };
  std::map<Digest, std::vector<const Node*>> by_field;
  for (const Node* node : post_order(condition, takes_part)) {
    if (const Expr longitudes = bounded_longitudes(*node))
      by_field[longitudes->key].push_back(node);
  }
  std::map<const Node*, Expr> replacements;
  for (const auto& [key, bounds] : by_field) {
    const Expr within = within_bounds(bounds);
    if (!within) continue;
    for (const Node* bound : bounds) replacements[bound] = within;
  }
  if (replacements.empty()) return condition;
  return rewrite(
      condition,
      [&](const Node& node) { return is_conjunction(node) || replacements.contains(&node); },
      [&](const Node& node, std::vector<Expr> operands) {
        return is_conjunction(node) ? with_operands(node, std::move(operands))
                                    : replacements.at(&node);
      });
}

}  // namespace sounder
