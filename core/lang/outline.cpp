#include "core/lang/outline.h"

#include <algorithm>
#include <numbers>

#include "core/lang/arithmetic.h"
#include "core/lang/longitudes.h"

namespace sounder {
namespace {

constexpr int kEllipseSides = 96;

/// A value, and two ends on its axis.
struct ValueSpan {
  Expr value;
  double low;
  double high;
};

bool is_operation(const Expr& expr, Op op) {
  return expr->kind == Node::Kind::operation && expr->op == op;
}

/// Whether it is that operation with a number as its second operand.
bool is_by_number(const Expr& expr, Op op) {
  return is_operation(expr, op) && is_constant(expr->operands[1]);
}

std::optional<ValueSpan> span_of_range(const Expr& condition) {
  if (!is_operation(condition, Op::logical_and)) return std::nullopt;
  const Expr& above = condition->operands[0];
  const Expr& below = condition->operands[1];
  if (!is_operation(above, Op::less_equal) || !is_constant(above->operands[0]) ||
      !is_by_number(below, Op::less_equal) || above->operands[1]->key != below->operands[0]->key)
    return std::nullopt;
  const ValueSpan span{below->operands[0], above->operands[0]->number, below->operands[1]->number};
  return span.low <= span.high ? std::optional(span) : std::nullopt;
}

/// The square of the distance from the middle of a and b, in units of half their distance.
Expr squared_offset(const Expr& value, double a, double b) {
  const Expr offset = (value - (a + b) / 2) / ((b - a) / 2);
  return offset * offset;
}

std::optional<ValueSpan> span_of_offset(const Expr& square) {
  if (!is_operation(square, Op::multiply)) return std::nullopt;
  const Expr& offset = square->operands[0];
  if (offset->key != square->operands[1]->key || !is_by_number(offset, Op::divide) ||
      !is_by_number(offset->operands[0], Op::subtract))
    return std::nullopt;
  const double middle = offset->operands[0]->operands[1]->number;
  const double radius = std::abs(offset->operands[1]->number);
  return ValueSpan{offset->operands[0]->operands[0], middle - radius, middle + radius};
}

Outline box_outline(const ValueSpan& x, const ValueSpan& y) {
  return {x.value, y.value, {{x.low, y.low}, {x.high, y.low}, {x.high, y.high}, {x.low, y.high}}};
}

std::optional<Outline> plain_outline(const Expr& condition) {
  const std::vector<Expr>& parts = condition->operands;
  if (condition->kind == Node::Kind::lasso) return Outline{parts[0], parts[1], condition->polygon};
  if (const auto range = span_of_range(condition)) return box_outline(*range, *range);
  if (is_operation(condition, Op::logical_and)) {
    const auto x = span_of_range(parts[0]);
    const auto y = span_of_range(parts[1]);
    return x && y ? std::optional(box_outline(*x, *y)) : std::nullopt;
  }
  if (!is_by_number(condition, Op::less_equal) || parts[1]->number != 1 ||
      !is_operation(parts[0], Op::add))
    return std::nullopt;
  const auto x = span_of_offset(parts[0]->operands[0]);
  const auto y = span_of_offset(parts[0]->operands[1]);
  if (!x || !y) return std::nullopt;
  const double bulge = (1 - std::cos(std::numbers::pi / kEllipseSides)) / 2;
  return Outline{x->value,
                 y->value,
                 ellipse_ring({x->low, y->low}, {x->high, y->high}),
                 {bulge * (x->high - x->low), bulge * (y->high - y->low)}};
}

}  // namespace

Expr in_range(const Expr& value, double a, double b) {
  return both(operation(Op::less_equal, {constant(std::min(a, b)), value}),
              operation(Op::less_equal, {value, constant(std::max(a, b))}));
}

Expr in_ellipse(const Expr& x, const Expr& y, Point a, Point b) {
  return operation(Op::less_equal,
                   {squared_offset(x, a.x, b.x) + squared_offset(y, a.y, b.y), constant(1)});
}

std::vector<Point> ellipse_ring(Point a, Point b) {
  std::vector<Point> ring;
  for (int i = 0; i < kEllipseSides; ++i) {
    const double angle = 2 * std::numbers::pi * i / kEllipseSides;
    ring.push_back({std::lerp(a.x, b.x, (1 + std::cos(angle)) / 2),
                    std::lerp(a.y, b.y, (1 + std::sin(angle)) / 2)});
  }
  return ring;
}

std::optional<Outline> brush_outline(const Expr& condition) {
  std::optional<Outline> outline = plain_outline(condition);
  if (!outline) return outline;
  // A brush on a map wraps longitudes from its own western end, which moves with the brush. Take
  // the wrapping out of x, so that x stays the same during a drag.
  const std::optional<double> west = start_of_turn(outline->x);
  if (!west) return outline;
  if (outline->y->key == outline->x->key) return std::nullopt;
  outline->x = Expr(outline->x->operands[0]);
  outline->west = west;
  return outline;
}

}  // namespace sounder
