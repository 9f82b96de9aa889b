#include "core/io/control_points.h"

#include <algorithm>
#include <cmath>

#include "core/io/image_plane.h"

namespace sounder::io {
namespace {

/// The time to solve for a spline grows with the cube of its number of knots.
constexpr std::size_t kMostKnots = 600;

std::array<double, 6> polynomial_terms(Point p) {
  return {1, p.x, p.y, p.x * p.y, p.x * p.x, p.y * p.y};
}

double thin_plate(Point a, Point b) {
  const double squared = (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
  return squared > 0 ? squared * std::log(squared) : 0;
}

/// Gaussian elimination, for x and y at once. Nothing if a pivot is less than `least`.
std::optional<std::vector<Point>> solve_linear(std::vector<std::vector<double>> matrix,
                                               std::vector<Point> sides, double least) {
  const std::size_t n = sides.size();
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t pivot = k;
    for (std::size_t r = k; r < n; ++r) {
      if (std::abs(matrix[r][k]) > std::abs(matrix[pivot][k])) pivot = r;
    }
    if (!(std::abs(matrix[pivot][k]) > least)) return std::nullopt;
    std::swap(matrix[k], matrix[pivot]);
    std::swap(sides[k], sides[pivot]);
    for (std::size_t r = 0; r < n; ++r) {
      const double share = r == k ? 0 : matrix[r][k] / matrix[k][k];
      for (std::size_t c = k; share != 0 && c < n; ++c) matrix[r][c] -= share * matrix[k][c];
      sides[r] = {sides[r].x - share * sides[k].x, sides[r].y - share * sides[k].y};
    }
  }
  for (std::size_t k = 0; k < n; ++k)
    sides[k] = {sides[k].x / matrix[k][k], sides[k].y / matrix[k][k]};
  return sides;
}

Transform into_square(const std::vector<ControlPoint>& points) {
  const auto [left, right] = std::ranges::minmax(points, {}, [](auto& p) { return p.pixel.x; });
  const auto [top, bottom] = std::ranges::minmax(points, {}, [](auto& p) { return p.pixel.y; });
  const double across = 2 / (right.pixel.x - left.pixel.x);
  const double down = 2 / (bottom.pixel.y - top.pixel.y);
  return {-1 - across * left.pixel.x, across, 0, -1 - down * top.pixel.y, 0, down};
}

/// The coefficients of the first `terms` of `polynomial_terms`, by least squares. Nothing if the
/// points don't settle them.
std::optional<std::vector<Point>> fit_polynomial(const std::vector<ControlPoint>& points,
                                                 std::size_t terms) {
  const Transform square = into_square(points);
  std::vector<std::vector<double>> products(terms, std::vector<double>(terms));
  std::vector<Point> sides(terms);
  for (const auto& [pixel, map] : points) {
    const std::array<double, 6> own = polynomial_terms(transformed(square, pixel));
    for (std::size_t r = 0; r < terms; ++r) {
      for (std::size_t c = 0; c < terms; ++c) products[r][c] += own[r] * own[c];
      sides[r] = {sides[r].x + own[r] * map.x, sides[r].y + own[r] * map.y};
    }
  }
  const double least = (terms > 3 ? 1e-2 : 1e-9) * static_cast<double>(points.size());
  return solve_linear(std::move(products), std::move(sides), least);
}

}  // namespace

std::optional<Transform> fit_transform(const std::vector<ControlPoint>& points) {
  if (points.size() < 2) return std::nullopt;
  std::vector<ControlPoint> all = points;
  // Two points are opposite corners of an upright image.
  if (all.size() == 2)
    all.push_back({{all[0].pixel.x, all[1].pixel.y}, {all[0].map.x, all[1].map.y}});
  const auto fit = fit_polynomial(all, 3);
  if (!fit) return std::nullopt;
  const std::vector<Point>& w = *fit;
  Transform t = compose({w[0].x, w[1].x, w[2].x, w[0].y, w[1].y, w[2].y}, into_square(all));
  // Removes a rotation that is only a rounding error.
  if (std::abs(t[2]) < 1e-8 * std::abs(t[1]) && std::abs(t[4]) < 1e-8 * std::abs(t[5]))
    t[2] = t[4] = 0;
  const double pixel = std::min(std::hypot(t[1], t[4]), std::hypot(t[2], t[5]));
  const auto is_met = [&](const ControlPoint& point) {
    const Point at = transformed(t, point.pixel);
    return std::hypot(at.x - point.map.x, at.y - point.map.y) <= 0.1 * pixel;
  };
  return is_usable(t) && std::ranges::all_of(all, is_met) ? std::optional(t) : std::nullopt;
}

std::optional<ControlSpline> ControlSpline::through(std::vector<ControlPoint> points) {
  const auto place = [](const ControlPoint& p) { return std::pair(p.pixel.y, p.pixel.x); };
  std::ranges::sort(points, {}, place);
  points.erase(std::ranges::unique(points, {}, place).begin(), points.end());
  if (points.size() > kMostKnots) {
    for (std::size_t k = 0; k < kMostKnots; ++k)
      points[k] = points[k * (points.size() - 1) / (kMostKnots - 1)];
    points.resize(kMostKnots);
  }
  const std::size_t n = points.size();
  if (n < 3 || !fit_polynomial(points, 3)) return std::nullopt;
  const std::size_t terms = n >= 9 && fit_polynomial(points, 6) ? 6
                            : fit_polynomial(points, 4)         ? 4
                                                                : 3;
  ControlSpline spline;
  spline.to_square_ = into_square(points);
  std::vector<Point> sides(n + terms);
  for (std::size_t k = 0; k < n; ++k) {
    spline.knots_.push_back(transformed(spline.to_square_, points[k].pixel));
    sides[k] = points[k].map;
  }
  std::vector<std::vector<double>> matrix(n + terms, std::vector<double>(n + terms));
  for (std::size_t r = 0; r < n; ++r) {
    for (std::size_t c = 0; c < n; ++c)
      matrix[r][c] = thin_plate(spline.knots_[r], spline.knots_[c]);
    const std::array<double, 6> own = polynomial_terms(spline.knots_[r]);
    for (std::size_t c = 0; c < terms; ++c) matrix[r][n + c] = matrix[n + c][r] = own[c];
  }
  auto weights = solve_linear(std::move(matrix), std::move(sides), 1e-14);
  if (!weights) return std::nullopt;
  spline.weights_ = std::move(*weights);
  return spline;
}

Point ControlSpline::operator()(Point pixel) const {
  const Point at = transformed(to_square_, pixel);
  const std::array<double, 6> terms = polynomial_terms(at);
  Point sum;
  for (std::size_t k = 0; k < weights_.size(); ++k) {
    const double share = k < knots_.size() ? thin_plate(at, knots_[k]) : terms[k - knots_.size()];
    sum = {sum.x + share * weights_[k].x, sum.y + share * weights_[k].y};
  }
  return sum;
}

}  // namespace sounder::io
