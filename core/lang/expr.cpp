#include "core/lang/expr.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/error.h"

namespace sounder {
namespace {

/// Expressions are walked recursively, so their depth has to fit the stack.
constexpr int kDeepest = 4096;

template <std::size_t... ops>
double fold(Op op, const std::array<double, 3>& v, std::index_sequence<ops...> /*all*/) {
  double result = 0;
  ((op == Op(ops) ? void(result = kernel::apply<Op(ops)>(v[0], v[1], v[2])) : void()), ...);
  return result;
}

Node compound(Node::Kind kind, std::vector<Expr> operands) {
  Node node;
  node.kind = kind;
  node.grid = common_grid(operands);
  node.key.add(kind);
  for (const Expr& operand : operands) {
    node.key.add(operand->key);
    node.depth = std::max(node.depth, operand->depth + 1);
    node.has_reduction |= operand->has_reduction;
    const FieldPtr& main = operand->main_field;
    if (main && (!node.main_field || main->grid().rank() > node.main_field->grid().rank())) {
      node.main_field = main;
    }
  }
  if (node.depth > kDeepest) {
    throw UsageError(fmt::format("the expression chains more than {} operations", kDeepest));
  }
  node.operands = std::move(operands);
  return node;
}

/// Takes the precision of the firmest operands from `first` on.
void adopt_precision(Node& node, std::size_t first) {
  std::pair best{Node::Firmness::number, Precision::f32};
  for (std::size_t i = first; i < node.operands.size(); ++i) {
    best = std::max(best, {node.operands[i]->firmness, node.operands[i]->precision});
  }
  std::tie(node.firmness, node.precision) = best;
}

/// Reduces a value to 1, 0 or missing, which any precision holds.
Expr as_condition(const Expr& expr) {
  if (expr->firmness == Node::Firmness::condition) return expr;
  return operation(Op::not_equal, {expr, constant(0)});
}

Expr replace(const Expr& expr, std::map<Digest, Expr>& replaced) {
  if (!expr->has_reduction) return expr;
  if (const auto known = replaced.find(expr->key); known != replaced.end()) return known->second;
  std::vector<Expr> operands;
  for (const Expr& operand : expr->operands) operands.push_back(replace(operand, replaced));
  Expr rebuilt;
  switch (expr->kind) {
    case Node::Kind::lasso: rebuilt = inside(operands[0], operands[1], expr->polygon); break;
    case Node::Kind::reduction: rebuilt = reduction(expr->statistic, operands[0]); break;
    default: rebuilt = operation(expr->op, std::move(operands));
  }
  return replaced[expr->key] = rebuilt;
}

}  // namespace

Expr constant(double value) {
  Node node;
  node.number = kernel::finite_or_missing(value);
  node.key.add(node.kind, node.number);
  return std::make_shared<Node>(std::move(node));
}

Expr load(FieldPtr field) {
  Node node;
  node.kind = Node::Kind::field;
  node.precision = field->precision();
  node.firmness = Node::Firmness::value;
  node.grid = field->grid();
  node.key.add(node.kind, field->id());
  node.main_field = node.field = std::move(field);
  return std::make_shared<Node>(std::move(node));
}

Expr operation(Op op, std::vector<Expr> operands) {
  const auto is_constant = [](const Expr& e) { return e->kind == Node::Kind::constant; };
  if (std::all_of(operands.begin(), operands.end(), is_constant)) {
    std::array<double, 3> values{};
    for (std::size_t i = 0; i < operands.size(); ++i) values.at(i) = operands[i]->number;
    return constant(fold(op, values, std::make_index_sequence<kernel::kOpCount>()));
  }
  if (op == Op::choose) operands[0] = as_condition(operands[0]);
  if (op == Op::logical_and || op == Op::logical_or) {
    for (Expr& operand : operands) operand = as_condition(operand);
  }
  Node node = compound(Node::Kind::operation, std::move(operands));
  node.op = op;
  node.key.add(op);
  adopt_precision(node, op == Op::choose ? 1 : 0);
  if (op == Op::choose && node.firmness == Node::Firmness::number) adopt_precision(node, 0);
  // Flags use more bits than a float holds.
  if (kernel::is_bitwise(op)) node.precision = Precision::f64;
  if (node.firmness != Node::Firmness::number) {
    node.firmness = kernel::gives_condition(op) ? Node::Firmness::condition : Node::Firmness::value;
  }
  return std::make_shared<Node>(std::move(node));
}

Expr inside(const Expr& x, const Expr& y, std::vector<Point> polygon) {
  Node node = compound(Node::Kind::lasso, {x, y});
  adopt_precision(node, 0);
  node.firmness = Node::Firmness::condition;
  // A lone vertex encloses nothing, like no vertex, and has a bounding box.
  if (polygon.empty()) polygon.emplace_back();
  for (const Point& vertex : polygon) {
    node.key.add(vertex.x, vertex.y);
    // The test multiplies two coordinates, which must not overflow.
    if (std::max(std::abs(vertex.x), std::abs(vertex.y)) > 1e18) node.precision = Precision::f64;
  }
  node.polygon = std::move(polygon);
  return std::make_shared<Node>(std::move(node));
}

Expr reduction(Statistic statistic, const Expr& operand) {
  Node node = compound(Node::Kind::reduction, {operand});
  node.grid = {};
  node.main_field = nullptr;
  node.statistic = statistic;
  node.key.add(statistic);
  node.has_reduction = true;
  return std::make_shared<Node>(std::move(node));
}

Expr both(const Expr& a, const Expr& b) {
  if (!a || !b) return a ? a : b;
  return operation(Op::logical_and, {a, b});
}

Expr where_present(const Expr& value, const Expr& other) {
  return operation(Op::choose, {operation(Op::is_missing, {other}), constant(NAN), value});
}

Grid common_grid(const std::vector<Expr>& expressions) {
  Grid grid;
  for (const Expr& expr : expressions) {
    if (!expr) continue;
    std::optional<Grid> joined = join(grid, expr->grid);
    if (!joined) {
      throw UsageError(fmt::format("fields on different grids can't be combined: ({}) and ({})",
                                   grid.describe(), expr->grid.describe()));
    }
    grid = std::move(*joined);
  }
  return grid;
}

Expr innermost_reduction(const Expr& expr) {
  if (!expr || !expr->has_reduction) return nullptr;
  for (const Expr& operand : expr->operands) {
    if (operand->has_reduction) return innermost_reduction(operand);
  }
  return expr;
}

Expr replace_reduction(const Expr& expr, const Expr& target, double value) {
  std::map<Digest, Expr> replaced{{target->key, constant(value)}};
  return replace(expr, replaced);
}

}  // namespace sounder
