#include <fmt/core.h>

#include "core/base/error.h"
#include "core/data/repeated.h"
#include "core/data/units.h"
#include "core/geo/corners.h"
#include "core/geo/ground_kinds.h"

namespace sounder {
namespace {

/// The cells' areas, from the corners that the file lists for each. It works for unstructured cells
/// too.
Factor listed_corners(const FieldPtr& lon, const FieldPtr& lat) {
  const Grid& grid = lon->grid();
  const Grid cells{{grid.axes.begin(), grid.axes.end() - 1}};
  return cached_factor(cells, Digest::of("listed corners", lon->id(), lat->id()), [=] {
    const Index sides = grid.axes.back()->size;
    std::vector<double> areas(cell_count(cells.whole()));
    double* next = areas.data();
    for (Box block : split_box(cells.whole(), 1 << 19)) {
      const Index count = cell_count(block);
      block.push_back({0, sides});
      const BroadcastValues lons(*lon, grid, block);
      const BroadcastValues lats(*lat, grid, block);
      in_parallel(count, [&](Range part) {
        std::vector<double> x(sides);
        std::vector<double> y(sides);
        std::vector<Vector> corners;
        for (Index cell = part.begin; cell < part.end(); ++cell) {
          lons.copy({cell * sides, sides}, x.data());
          lats.copy({cell * sides, sides}, y.data());
          // Cells with fewer corners than the rest end in missing ones.
          corners.clear();
          for (Index n = 0; n < sides; ++n) {
            const Vector corner = to_vector({x[n], y[n]});
            if (!corner.is_missing()) corners.push_back(corner);
          }
          next[cell] = corners.size() < 3 ? NAN : polygon_area(corners);
        }
      });
      next += count;
    }
    return areas;
  });
}

}  // namespace

std::vector<Factor> Ground::area() const {
  const Geometry& stated = info_.geometry;
  std::vector<Factor> factors;
  if (stated.area) {
    factors = {measure_factor(stated.area, 2)};
  } else if (stated.corner_longitudes && stated.corner_latitudes) {
    factors = {listed_corners(stated.corner_longitudes, stated.corner_latitudes)};
  } else if (plane_.rank() != 2) {
    throw DataError("it has no x and y axes");
  } else if (attribute(plane_.axes[1]->attributes, "standard_name") == "grid_longitude" &&
             attribute(plane_.axes[0]->attributes, "standard_name") == "grid_latitude") {
    // Turning the pole changes no area.
    factors = area_between_meridians(plane_, *plane_.axes[1], *plane_.axes[0]);
  } else {
    factors = own_area();
  }
  if (auto once = counted_once()) factors.push_back(std::move(*once));
  return factors;
}

std::vector<Factor> Ground::own_area() const {
  const AxisPtr& x = plane_.axes[1];
  const AxisPtr& y = plane_.axes[0];
  if (x->values.empty() || y->values.empty() || !in_metres(x->units) || !in_metres(y->units)) {
    throw DataError(
        fmt::format("{} and {} are neither lengths nor longitude and latitude", x->name, y->name));
  }
  return {width_factor(x), width_factor(y)};
}

}  // namespace sounder
