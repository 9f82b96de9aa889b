#pragma once

#include <functional>

#include "core/data/field.h"
#include "core/geo/map_types.h"

namespace sounder::test {

std::vector<double> steps(double first, double step, Index count);
AxisPtr make_axis(std::string name, Role role, std::string units, std::vector<double> values,
                  std::vector<double> bounds = {});

/// A field on (lat, lon).
FieldInfo lon_lat_grid(std::vector<double> longitudes, std::vector<double> latitudes);

/// The place of fractional indices; cell (i, j) has its centre at whole ones.
using Placement = std::function<LonLat(double i, double j)>;

/// A field on (y, x), or on (x, y) if `transposed`, with 2-D longitudes and latitudes.
FieldInfo curvilinear_grid(Index nx, Index ny, const Placement& place, bool transposed = false);

/// Regular from 80°S to 60°N in the first 3/4 of the rows. The rest close in on a fold from 60°N
/// 80°E across the pole to 60°N 100°W.
Placement tripolar(Index nx, Index ny);

/// Square cells round the north pole, which lies at the given indices.
Placement polar_cap(double pole_i, double pole_j, double degrees);

}  // namespace sounder::test
