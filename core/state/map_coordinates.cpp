#include "core/state/map_coordinates.h"

#include "core/geo/map_constants.h"
#include "core/lang/arithmetic.h"
#include "core/lang/longitudes.h"

namespace sounder {

std::pair<Expr, Expr> map_coordinates(const MapProjection& map, const Expr& longitude,
                                      const Expr& latitude) {
  using namespace map_constants;
  const double centre = map.central_longitude;
  if (map.kind == Projection::plate_carree) return {wrapped(longitude, centre - 180), latitude};
  if (map.kind == Projection::equal_area) {
    const Expr sine = unary(Op::sin, latitude * kDegree) * kSinPole;
    const Expr cosine = unary(Op::sqrt, 1 - sine * sine);
    const Expr t = operation(Op::atan2, {sine, cosine});
    const Expr t2 = t * t;
    const auto series = [&](double a, double b, double c, double d) {
      return t2 * b + t2 * t2 * t2 * (t2 * d + c) + a;
    };
    const Expr slope = series(kA1, 3 * kA2, 7 * kA3, 9 * kA4);
    return {(wrapped(longitude, centre - 180) - centre) * cosine / (slope * kSinPole),
            t * series(kA1, kA2, kA3, kA4) * kRadius};
  }
  const double sign = map.kind == Projection::north_polar ? 1 : -1;
  const Expr poleward = latitude * sign;
  const Expr distance = unary(Op::tan, (90 - poleward) * (kDegree / 2));
  const Expr bearing = (longitude - centre) * kDegree;
  const auto shown = [&](const Expr& coordinate) {
    return choose(is_less(poleward, constant(0)), constant(1e9), coordinate);
  };
  return {shown(distance * kPolarRim * unary(Op::sin, bearing)),
          shown(distance * (-sign * kPolarRim) * unary(Op::cos, bearing))};
}

}  // namespace sounder
