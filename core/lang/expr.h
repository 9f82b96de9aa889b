#pragma once

#include <functional>

#include "core/base/digest.h"
#include "core/data/field.h"
#include "core/kernel/ops.h"

namespace sounder {

using kernel::Op;

enum class Statistic : std::uint8_t { min, max, sum, mean, deviation, count };

struct Deferred;
struct Node;
/// A checked, immutable expression over fields.
using Expr = std::shared_ptr<const Node>;

struct Node {
  enum class Kind : std::uint8_t { constant, field, operation, lasso, lookup, view, deferred };
  /// Decides the precision when operands differ: the operand with the highest firmness sets it. So
  /// a plain number never widens a field of floats.
  enum class PrecisionRank : std::uint8_t { number, condition, value };

  Kind kind = Kind::constant;
  Precision precision = Precision::f64;
  PrecisionRank precision_rank = PrecisionRank::number;
  /// The axes along which it varies.
  Grid grid;
  /// The indices to which it is confined, as by a range in a subscript.
  Scope extent;
  std::vector<Expr> operands;
  Digest key;
  int depth = 1;
  /// Whether `resolve` has work to do in it.
  bool has_deferred = false;
  /// The field with the most axes in it, whose geometry stands for the whole; or null.
  FieldPtr main_field;
  /// The field whose quantity these values still are, in the same units, because they are a part of
  /// that field, or its mean or the like. Null after arithmetic.
  FieldPtr quantity;

  // One of these, by kind.
  double number = 0;
  FieldPtr field;  ///< Also of a view that stands for a published field
  Op op = Op::add;
  std::vector<Point> polygon;
  std::vector<float> table;
  std::shared_ptr<const Deferred> deferred;
};

// The functions below throw UsageError if their operands' grids don't meet.

Expr constant(double value);
Expr load(FieldPtr field);
/// Folds constants. Staggered operands of one model meet at the cells' centres.
Expr operation(Op op, std::vector<Expr> operands);
/// 1 where (x, y) lies inside the polygon by the even-odd rule, else 0.
Expr inside(const Expr& x, const Expr& y, std::vector<Point> polygon);
/// The entry of `table` whose equal share of 0 to 1 holds `share`, which is clamped.
Expr lookup(const Expr& share, std::vector<float> table);
/// `value` repeated over `grid`, which has all its axes, and confined to `extent`. `like`, if
/// given, lends its geometry.
Expr view(const Expr& value, Grid grid, Scope extent, FieldPtr like = nullptr);
/// A field that stands for `value`, with its grid and precision. Loading it stores nothing.
FieldPtr published_field(FieldInfo info, const Expr& value);
/// Both conditions; either may be null, which stands for all cells.
Expr both(const Expr& a, const Expr& b);

/// `value`, but missing wherever `other` is.
Expr where_present(const Expr& value, const Expr& other);

/// The grid on which the expressions meet. Null ones are skipped.
Grid common_grid(const std::vector<Expr>& expressions);

/// Their extents, each axis as the narrowest has it. Null ones are skipped.
Scope common_extent(const std::vector<Expr>& expressions);

/// An operation, lasso, lookup or view like `node`, of other operands.
Expr with_operands(const Node& node, std::vector<Expr> operands);

inline Expr operator+(const Expr& a, const Expr& b) { return operation(Op::add, {a, b}); }
inline Expr operator-(const Expr& a, const Expr& b) { return operation(Op::subtract, {a, b}); }
inline Expr operator*(const Expr& a, const Expr& b) { return operation(Op::multiply, {a, b}); }
inline Expr operator/(const Expr& a, const Expr& b) { return operation(Op::divide, {a, b}); }

}  // namespace sounder
