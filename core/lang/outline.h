#pragma once

// The conditions that brushes are made of, and the way back from a condition to its outline.

#include <optional>

#include "core/lang/expr.h"

namespace sounder {

/// Whether `value` lies between a and b, which may come in either order. Two of these, joined by
/// `both`, make a box.
Expr in_range(const Expr& value, double a, double b);
/// Whether (x, y) lies in the ellipse that fills the box with the corners a and b.
Expr in_ellipse(const Expr& x, const Expr& y, Point a, Point b);

/// The polygon whose vertices lie on that ellipse.
std::vector<Point> ellipse_ring(Point a, Point b);

/// A condition on the plane of two expressions, which holds inside a ring and not outside it.
struct Outline {
  Expr x;
  Expr y;
  std::vector<Point> ring;
  /// How far the condition's true edge may lie from the ring, rounding apart.
  Point slack;
  /// If given, x is a longitude, and the ring lies in the turn of the globe that starts here.
  std::optional<double> west;
};

/// The outline of a lasso, a range, a box or an ellipse. A range has its value as both x and y.
std::optional<Outline> brush_outline(const Expr& condition);

}  // namespace sounder
