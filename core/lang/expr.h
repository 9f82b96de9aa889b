#pragma once

#include <functional>

#include "core/base/digest.h"
#include "core/data/field.h"
#include "core/kernel/ops.h"

namespace sounder {

using kernel::Op;

enum class Statistic : std::uint8_t { min, max, sum, mean, deviation, count };

struct Node;
/// A checked, immutable expression over fields.
using Expr = std::shared_ptr<const Node>;

struct Node {
  enum class Kind : std::uint8_t { constant, field, operation, lasso, reduction };
  /// How firmly a node keeps its precision where it meets another: the firmer one decides.
  enum class Firmness : std::uint8_t { number, condition, value };

  Kind kind = Kind::constant;
  Precision precision = Precision::f64;
  Firmness firmness = Firmness::number;
  /// The axes along which it varies.
  Grid grid;
  std::vector<Expr> operands;
  Digest key;
  int depth = 1;
  bool has_reduction = false;
  /// The field with the most axes in it, whose geometry stands for the whole; or null.
  FieldPtr main_field;

  // One of these, by kind.
  double number = 0;
  FieldPtr field;
  Op op = Op::add;
  std::vector<Point> polygon;
  Statistic statistic = Statistic::count;
};

// The functions below throw UsageError if their operands' grids don't meet.

Expr constant(double value);
Expr load(FieldPtr field);
/// Folds constants.
Expr operation(Op op, std::vector<Expr> operands);
/// 1 where (x, y) lies inside the polygon by the even-odd rule, else 0.
Expr inside(const Expr& x, const Expr& y, std::vector<Point> polygon);
/// One number from all active cells. It must be replaced by its value before the expression runs.
Expr reduction(Statistic statistic, const Expr& operand);
/// Both conditions; either may be null, which stands for all cells.
Expr both(const Expr& a, const Expr& b);

/// `value`, but missing wherever `other` is.
Expr where_present(const Expr& value, const Expr& other);

/// The grid on which the expressions meet. Null ones are skipped.
Grid common_grid(const std::vector<Expr>& expressions);

/// A reduction in `expr` that holds no other, or null.
Expr innermost_reduction(const Expr& expr);
/// `expr` with every reduction that equals `target` replaced by `value`.
Expr replace_reduction(const Expr& expr, const Expr& target, double value);

inline Expr operator+(const Expr& a, const Expr& b) { return operation(Op::add, {a, b}); }
inline Expr operator-(const Expr& a, const Expr& b) { return operation(Op::subtract, {a, b}); }
inline Expr operator*(const Expr& a, const Expr& b) { return operation(Op::multiply, {a, b}); }
inline Expr operator/(const Expr& a, const Expr& b) { return operation(Op::divide, {a, b}); }

}  // namespace sounder
