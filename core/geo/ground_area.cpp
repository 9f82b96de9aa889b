#include <fmt/core.h>

#include "core/base/error.h"
#include "core/data/broadcast.h"
#include "core/data/units.h"
#include "core/geo/corners.h"
#include "core/geo/ground_kinds.h"

namespace sounder {
namespace {

/// From the corners that the file lists for each cell; unstructured cells too.
Factor listed_corners(const FieldPtr& lon, const FieldPtr& lat) {
  const Grid& grid = lon->grid();
  const Grid cells{{grid.axes.begin(), grid.axes.end() - 1}};
  return kept_factor(cells, Digest::of("listed corners", lon->id(), lat->id()), [=] {
    std::vector<Vector> corners(grid.axes.back()->size);
    std::vector<double> areas;
    for (Box block : split_box(cells.whole(), 1 << 18)) {
      block.push_back({0, std::ssize(corners)});
      const auto x = read_broadcast(*lon, grid, block);
      const auto y = read_broadcast(*lat, grid, block);
      for (std::size_t n = 0; n < x.size();) {
        // Cells with fewer corners than the rest end in missing ones.
        Index count = 0;
        for (const std::size_t end = n + corners.size(); n < end; ++n) {
          corners[count] = to_vector({x[n], y[n]});
          if (!corners[count].is_missing()) ++count;
        }
        areas.push_back(count < 3 ? NAN : polygon_area({corners.data(), corners.data() + count}));
      }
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
  } else if (plane_.rank() == 0) {
    throw DataError("it has no x and y axes");
  } else if (attribute_value(plane_.axes[1]->attributes, "standard_name") == "grid_longitude" &&
             attribute_value(plane_.axes[0]->attributes, "standard_name") == "grid_latitude") {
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
