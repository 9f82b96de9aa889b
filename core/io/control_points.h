#pragma once

#include <array>
#include <optional>

#include "core/data/types.h"

namespace sounder::io {

/// An affine transform t. The point (column, row) of an image, counted from the outer corner of its
/// first pixel, lies at x = t[0] + t[1] column + t[2] row, y = t[3] + t[4] column + t[5] row.
using Transform = std::array<double, 6>;

/// A point of an image, counted likewise, and where it lies on a map.
struct ControlPoint {
  Point pixel;
  Point map;

  bool operator==(const ControlPoint&) const = default;
};

/// The transform that meets all the points to a tenth of a pixel, if there is one.
std::optional<Transform> fit_transform(const std::vector<ControlPoint>& points);

/// A smooth map from pixels that passes through control points: a polynomial, and a thin-plate
/// spline for the rest.
class ControlSpline {
 public:
  /// Nothing if the points lie on one line.
  static std::optional<ControlSpline> through(std::vector<ControlPoint> points);

  Point operator()(Point pixel) const;

 private:
  /// Takes pixels into the square from -1 to 1.
  Transform to_square_{};
  std::vector<Point> knots_;
  /// One for each knot, then one for each term of the polynomial.
  std::vector<Point> weights_;
};

}  // namespace sounder::io
