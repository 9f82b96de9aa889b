#include "tests/geo/grids.h"

#include "core/data/memory_field.h"
#include "core/geo/sphere.h"

namespace sounder::test {

std::vector<double> steps(double first, double step, Index count) {
  std::vector<double> values(count);
  for (Index n = 0; n < count; ++n) values[n] = first + step * n;
  return values;
}

AxisPtr make_axis(std::string name, Role role, std::string units, std::vector<double> values,
                  std::vector<double> bounds) {
  return std::make_shared<Axis>(Axis{std::move(name), std::ssize(values), role, "",
                                     std::move(units), std::move(values), std::move(bounds)});
}

FieldInfo lon_lat_grid(std::vector<double> longitudes, std::vector<double> latitudes) {
  return {"v",
          {{make_axis("lat", Role::y, "degrees_north", std::move(latitudes)),
            make_axis("lon", Role::x, "degrees_east", std::move(longitudes))}}};
}

FieldInfo curvilinear_grid(Index nx, Index ny, const Placement& place, bool transposed) {
  FieldInfo info{"v",
                 {{std::make_shared<Axis>(Axis{"j", ny, Role::y}),
                   std::make_shared<Axis>(Axis{"i", nx, Role::x})}}};
  if (transposed) std::swap(info.grid.axes[0], info.grid.axes[1]);
  std::vector<double> longitudes;
  std::vector<double> latitudes;
  for (Index n = 0; n < nx * ny; ++n) {
    const Index i = transposed ? n / ny : n % nx;
    const Index j = transposed ? n % ny : n / nx;
    const LonLat centre = place(i, j);
    longitudes.push_back(wrap_longitude(centre.longitude, -180));
    latitudes.push_back(centre.latitude);
  }
  info.geometry = {memory_field({"lon", info.grid}, longitudes),
                   memory_field({"lat", info.grid}, latitudes)};
  return info;
}

Placement tripolar(Index nx, Index ny) {
  return [=](double i, double j) -> LonLat {
    const double east = 360 * (i + 0.5) / nx;
    const double up = (j + 0.5) / ny;
    if (up <= 0.75) return {80 + east, -80 + 140 * up / 0.75};
    const double x = std::cos(east * kDegree);
    const double y = std::sin(east * kDegree) * (1 - up) / 0.25;
    return {80 + std::atan2(y, x) / kDegree, 90 - 30 * std::hypot(x, y)};
  };
}

Placement polar_cap(double pole_i, double pole_j, double degrees) {
  return [=](double i, double j) -> LonLat {
    return {std::atan2(j - pole_j, i - pole_i) / kDegree,
            90 - degrees * std::hypot(i - pole_i, j - pole_j)};
  };
}

}  // namespace sounder::test
