#include "core/lang/expr.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/base/error.h"
#include "core/geo/ground.h"
#include "core/lang/node.h"
#include "core/lang/regridding.h"
#include "core/lang/staggered.h"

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

/// Takes the precision of the firmest operands from `first` on.
void adopt_precision(Node& node, std::size_t first) {
  std::pair best{Node::PrecisionRank::number, Precision::f32};
  for (std::size_t i = first; i < node.operands.size(); ++i) {
    best = std::max(best, {node.operands[i]->precision_rank, node.operands[i]->precision});
  }
  std::tie(node.precision_rank, node.precision) = best;
}

/// Reduces a value to 1, 0 or missing, which any precision holds.
Expr as_condition(const Expr& expr) {
  if (expr->precision_rank == Node::PrecisionRank::condition) return expr;
  return operation(Op::not_equal, {expr, constant(0)});
}

/// The quantity of a choice between `a` and `b`. A plain number takes the quantity of the other
/// operand.
FieldPtr shared_quantity(const Node& a, const Node& b) {
  if (a.kind == Node::Kind::constant) return b.quantity;
  if (b.kind == Node::Kind::constant) return a.quantity;
  if (!a.quantity || !b.quantity) return nullptr;
  const FieldInfo& first = a.quantity->info();
  const FieldInfo& second = b.quantity->info();
  const bool same =
      first.units == second.units &&
      attribute(first.attributes, "standard_name") == attribute(second.attributes, "standard_name");
  return same ? a.quantity : nullptr;
}

/// Whether `field` is the better one to lend its geometry. A field of depths has no places.
bool has_better_geometry(const Field& field, const Field& other) {
  if (field.grid().rank() != other.grid().rank()) return field.grid().rank() > other.grid().rank();
  return &field != &other && !is_geographic(other.info()) && is_geographic(field.info());
}

struct PublishedField final : Field {
  PublishedField(FieldInfo info, Expr own)
      : Field(std::move(info), Digest::of("published", own->key).word()), value(std::move(own)) {}

  void read(const Box& /*box*/, void* /*out*/) const override {
    throw std::logic_error("a published field was read outside a request");
  }
  bool is_computed() const override { return true; }

  Expr value;
};

}  // namespace

Node compound(Node::Kind kind, std::vector<Expr> operands) {
  Node node;
  node.kind = kind;
  node.grid = common_grid(operands);
  node.extent = common_extent(operands);
  node.key.add(kind);
  for (const Expr& operand : operands) {
    node.key.add(operand->key);
    node.depth = std::max(node.depth, operand->depth + 1);
    node.has_deferred |= operand->has_deferred;
    const FieldPtr& main = operand->main_field;
    if (main && (!node.main_field || has_better_geometry(*main, *node.main_field)))
      node.main_field = main;
  }
  if (node.depth > kDeepest) {
    throw UsageError(fmt::format("the expression chains more than {} operations", kDeepest));
  }
  node.operands = std::move(operands);
  return node;
}

Expr finish(Node node) {
  return {new Node(std::move(node)), [](const Node* first) {
            thread_local std::vector<const Node*>* doomed = nullptr;
            if (doomed != nullptr) return doomed->push_back(first);
            std::vector<const Node*> queue;
            doomed = &queue;
            delete first;
            while (!queue.empty()) {
              const Node* next = queue.back();
              queue.pop_back();
              delete next;
            }
            doomed = nullptr;
          }};
}

Expr constant(double value) {
  Node node;
  node.number = kernel::finite_or_missing(value);
  node.key.add(node.kind, node.number);
  return finish(std::move(node));
}

Expr load(FieldPtr field) {
  if (const auto* published = dynamic_cast<const PublishedField*>(field.get())) {
    Node named = *view(published->value, field->grid(), published->value->extent, field);
    if (!field->info().attributes.empty()) named.quantity = field;
    named.field = std::move(field);
    return finish(std::move(named));
  }
  Node node;
  node.kind = Node::Kind::field;
  node.precision = field->precision();
  node.precision_rank = Node::PrecisionRank::value;
  node.grid = field->grid();
  node.key.add(node.kind, field->id());
  node.quantity = node.main_field = node.field = std::move(field);
  return finish(std::move(node));
}

Expr operation(Op op, std::vector<Expr> operands) {
  const auto is_constant = [](const Expr& e) { return e->kind == Node::Kind::constant; };
  if (std::all_of(operands.begin(), operands.end(), is_constant)) {
    std::array<double, 3> values{};
    for (std::size_t i = 0; i < operands.size(); ++i) values.at(i) = operands[i]->number;
    return constant(fold(op, values, std::make_index_sequence<kernel::kOpCount>()));
  }
  for (std::size_t later = 1; later < operands.size(); ++later) {
    for (std::size_t i = 0; i < later; ++i) meet(operands[i], operands[later]);
  }
  if (op == Op::choose) operands[0] = as_condition(operands[0]);
  if (op == Op::logical_and || op == Op::logical_or) {
    for (Expr& operand : operands) operand = as_condition(operand);
  }
  Node node = compound(Node::Kind::operation, std::move(operands));
  node.op = op;
  node.key.add(op);
  adopt_precision(node, op == Op::choose ? 1 : 0);
  if (op == Op::choose && node.precision_rank == Node::PrecisionRank::number)
    adopt_precision(node, 0);
  if (op == Op::choose || op == Op::min || op == Op::max) {
    node.quantity = shared_quantity(*node.operands.end()[-2], *node.operands.back());
  }
  // Flags use more bits than a float holds.
  if (kernel::is_bitwise(op)) node.precision = Precision::f64;
  if (node.precision_rank != Node::PrecisionRank::number) {
    node.precision_rank =
        kernel::gives_condition(op) ? Node::PrecisionRank::condition : Node::PrecisionRank::value;
  }
  return finish(std::move(node));
}

Expr inside(const Expr& x, const Expr& y, std::vector<Point> polygon) {
  std::vector<Expr> pair{x, y};
  meet(pair[0], pair[1]);
  Node node = compound(Node::Kind::lasso, std::move(pair));
  adopt_precision(node, 0);
  node.precision_rank = Node::PrecisionRank::condition;
  // An empty polygon gets one vertex, which encloses nothing either, but gives it a bounding box.
  if (polygon.empty()) polygon.emplace_back();
  for (const Point& vertex : polygon) {
    node.key.add(vertex.x, vertex.y);
    // The test multiplies two coordinates, which must not overflow.
    if (std::max(std::abs(vertex.x), std::abs(vertex.y)) > 1e18) node.precision = Precision::f64;
  }
  node.polygon = std::move(polygon);
  return finish(std::move(node));
}

Expr lookup(const Expr& share, std::vector<float> table) {
  Node node = compound(Node::Kind::lookup, {share});
  adopt_precision(node, 0);
  node.precision_rank = Node::PrecisionRank::value;
  for (const float entry : table) node.key.add(entry);
  node.table = std::move(table);
  return finish(std::move(node));
}

Expr view(const Expr& value, Grid grid, Scope extent, FieldPtr like) {
  Node node = compound(Node::Kind::view, {value});
  adopt_precision(node, 0);
  for (const AxisPtr& axis : grid.axes) node.key.add(axis->name, axis->size);
  for (const auto& [axis, range] : extent) node.key.add(axis, range.begin, range.count);
  node.quantity = value->quantity;
  node.grid = std::move(grid);
  node.extent = std::move(extent);
  if (like) node.main_field = std::move(like);
  return finish(std::move(node));
}

Expr retyped(const Expr& value, Precision precision, Node::PrecisionRank precision_rank) {
  Node node = compound(Node::Kind::view, {value});
  node.precision = precision;
  node.precision_rank = precision_rank;
  node.key.add(precision, precision_rank);
  return finish(std::move(node));
}

Expr as_quantity(const Expr& value, FieldPtr field) {
  if (value->quantity == field) return value;
  Node node = value->kind == Node::Kind::view ? *value : *view(value, value->grid, value->extent);
  node.quantity = std::move(field);
  return finish(std::move(node));
}

FieldPtr published_field(FieldInfo info, const Expr& value) {
  info.grid = value->grid;
  info.precision = value->precision;
  if (value->main_field) info.geometry = value->main_field->info().geometry;
  return std::make_shared<PublishedField>(std::move(info), value);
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
  const Node* widest = nullptr;
  for (const Expr& expr : expressions) {
    if (!expr) continue;
    std::optional<Grid> joined = join(grid, expr->grid);
    if (!joined) {
      throw UsageError(fmt::format("fields on different grids can't be combined: ({}) and ({}){}",
                                   grid.describe(), expr->grid.describe(),
                                   regrid_advice(*widest, *expr)));
    }
    if (widest == nullptr || expr->grid.rank() > widest->grid.rank()) widest = expr.get();
    grid = std::move(*joined);
  }
  return grid;
}

Scope common_extent(const std::vector<Expr>& expressions) {
  Scope extent;
  for (const Expr& expr : expressions) {
    if (!expr) continue;
    for (const auto& [axis, range] : expr->extent) {
      Range& known = extent.try_emplace(axis, range).first->second;
      if (known.holds(range)) known = range;
      if (range.holds(known)) continue;
      throw UsageError(fmt::format("the shapes differ: one has {}:{} of {}, and another {}:{}",
                                   known.begin, known.end() - 1, axis, range.begin,
                                   range.end() - 1));
    }
  }
  return extent;
}

Expr with_operands(const Node& node, std::vector<Expr> operands) {
  switch (node.kind) {
    case Node::Kind::lasso: return inside(operands[0], operands[1], node.polygon);
    case Node::Kind::lookup: return lookup(operands[0], node.table);
    case Node::Kind::view: {
      // A filter may have added axes to the operand.
      const Grid grid = join(node.grid, operands[0]->grid).value_or(node.grid);
      Node rebuilt = *view(operands[0], grid, node.extent, node.main_field);
      rebuilt.field = node.field;
      rebuilt.quantity = node.quantity;
      return finish(std::move(rebuilt));
    }
    default: return operation(node.op, std::move(operands));
  }
}

}  // namespace sounder
