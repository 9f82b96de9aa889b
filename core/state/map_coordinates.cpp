#include "core/state/map_coordinates.h"

#include "core/geo/map_constants.h"
#include "core/lang/arithmetic.h"
#include "core/lang/longitudes.h"

namespace sounder {
namespace {

using namespace map_constants;

template <std::size_t N>
Expr polynomial_in(const std::array<double, N>& factors, const Expr& x) {
  Expr sum = constant(factors.back());
  for (std::size_t n = N - 1; n-- > 0;) sum = sum * x + factors.at(n);
  return sum;
}

/// Both coordinates, moved far out where `margin` is below 0.
std::pair<Expr, Expr> shown_within(const Expr& margin, const Expr& x, const Expr& y) {
  const Expr is_hidden = is_less(margin, constant(0));
  return {choose(is_hidden, constant(1e9), x), choose(is_hidden, constant(1e9), y)};
}

std::pair<Expr, Expr> on_mollweide(const Expr& east, const Expr& latitude) {
  const Expr wanted = (1 - unary(Op::abs, unary(Op::sin, latitude * kDegree))) * std::numbers::pi;
  Expr rest = operation(Op::pow, {wanted * 6, constant(1.0 / 3)});
  for (int step = 0; step < kMollweideSteps; ++step) {
    rest = rest - (rest - unary(Op::sin, rest) - wanted) /
                      greatest(1 - unary(Op::cos, rest), constant(1e-3));
  }
  const Expr height = unary(Op::cos, rest * 0.5) * (std::numbers::sqrt2 * kRadius);
  return {east * unary(Op::sin, rest * 0.5) * (2 * std::numbers::sqrt2 / std::numbers::pi),
          choose(is_less(latitude, constant(0)), 0 - height, height)};
}

std::pair<Expr, Expr> on_globe(const MapProjection& map, const Expr& east, const Expr& latitude) {
  const double tilt = map.central_latitude * kDegree;
  const Expr north = unary(Op::sin, latitude * kDegree);
  const Expr out = unary(Op::cos, latitude * kDegree);
  const Expr front = out * unary(Op::cos, east * kDegree);
  return shown_within(north * std::sin(tilt) + front * std::cos(tilt),
                      out * unary(Op::sin, east * kDegree) * kRadius,
                      (north * std::cos(tilt) - front * std::sin(tilt)) * kRadius);
}

std::pair<Expr, Expr> on_cone(const MapProjection& map, const Expr& east, const Expr& latitude) {
  const auto [sign, power, radius, apex] = map.cone();
  const Expr tangent = unary(Op::tan, (90 - latitude * sign) * (kDegree / 2));
  const Expr distance = operation(Op::pow, {tangent, constant(power)}) * radius;
  const Expr bearing = east * (power * kDegree);
  return shown_within(latitude * sign + kConeReach, distance * unary(Op::sin, bearing),
                      (apex - distance * unary(Op::cos, bearing)) * sign);
}

}  // namespace

std::pair<Expr, Expr> map_coordinates(const MapProjection& map, const Expr& longitude,
                                      const Expr& latitude) {
  const double centre = map.central_longitude;
  if (map.kind == Projection::plate_carree) return {wrapped(longitude, centre - 180), latitude};
  const Expr east = wrapped(longitude, centre - 180) - centre;
  if (map.kind == Projection::mollweide) return on_mollweide(east, latitude);
  if (map.kind == Projection::orthographic) return on_globe(map, east, latitude);
  if (map.kind == Projection::lambert) return on_cone(map, east, latitude);
  if (map.kind == Projection::robinson) {
    const Expr squared = latitude * latitude * (kDegree * kDegree);
    return {east * polynomial_in(kRobinsonLength, squared),
            latitude * polynomial_in(kRobinsonHeight, squared)};
  }
  if (map.kind == Projection::equal_area) {
    const Expr sine = unary(Op::sin, latitude * kDegree) * kSinPole;
    const Expr cosine = unary(Op::sqrt, 1 - sine * sine);
    const Expr t = operation(Op::atan2, {sine, cosine});
    const Expr t2 = t * t;
    const auto series = [&](double a, double b, double c, double d) {
      return t2 * b + t2 * t2 * t2 * (t2 * d + c) + a;
    };
    const Expr slope = series(kA1, 3 * kA2, 7 * kA3, 9 * kA4);
    return {east * cosine / (slope * kSinPole), t * series(kA1, kA2, kA3, kA4) * kRadius};
  }
  const double sign = map.kind == Projection::north_polar ? 1 : -1;
  const Expr poleward = latitude * sign;
  const Expr distance = unary(Op::tan, (90 - poleward) * (kDegree / 2));
  const Expr bearing = (longitude - centre) * kDegree;
  return shown_within(poleward, distance * kPolarRim * unary(Op::sin, bearing),
                      distance * (-sign * kPolarRim) * unary(Op::cos, bearing));
}

}  // namespace sounder
