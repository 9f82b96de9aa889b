#pragma once

#include <variant>

#include "core/lang/color.h"

namespace sounder::lang {

/// A box of cells on a grid.
struct Shape {
  Grid grid;
  Scope extent;
  /// Lends its geometry. May be null.
  FieldPtr like;

  /// The condition for lying in the box; null if that is the whole grid.
  Expr contains() const;
  /// `value` repeated over the grid, and confined to the box along the axes that it has no extent
  /// of its own on.
  Expr spread(const Expr& value) const;
};

Shape shape_of(const Expr& expr);

/// Numbers in brackets, with the length of each level of brackets, outermost first.
struct Table {
  std::vector<Index> lengths;
  std::vector<double> numbers;
};

using Value = std::variant<Expr, Color, Shape, Table, std::string>;

// These throw UsageError for a value of another kind.
const Expr& as_number(const Value& value);
/// A number is a grey.
Color as_color(const Value& value);
/// For a number that must be known before any data is read; `what` names it.
double as_constant(const Value& value, std::string_view what);

/// `combine` of numbers; or, if any is a colour, of each of their channels.
Value channelwise(const std::vector<Value>& values,
                  const std::function<Expr(const std::vector<Expr>&)>& combine);

/// The cells that a statement runs on.
struct Active {
  /// The shape of the innermost `with`. None: each field keeps its own shape.
  std::optional<Shape> shape;
  /// The combined conditions of the enclosing `where` statements, or null.
  Expr condition;
  bool on_surface = false;

  Expr spread(const Expr& value) const { return shape ? shape->spread(value) : value; }
  /// `value` over the shape, and missing at the cells that aren't active.
  Expr masked(const Expr& value) const;
};

/// The axis that the subscript at `position` goes by: x, y, z or band, time. May be null.
AxisPtr axis_by_position(const Grid& grid, std::size_t position);

}  // namespace sounder::lang
