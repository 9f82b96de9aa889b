#include "core/geo/regrid/outlines.h"

#include <algorithm>

namespace sounder {
namespace {

bool lists_corners(const Ground& ground) {
  const auto covers_plane = [&](const FieldPtr& corners) {
    return corners && corners->grid().rank() >= 3 && corners->grid().axes.back()->size >= 3 &&
           corners->grid().position(ground.plane().axes[0]->name) &&
           corners->grid().position(ground.plane().axes[1]->name);
  };
  return ground.is_mesh() ||
         (covers_plane(ground.corner_longitudes()) && covers_plane(ground.corner_latitudes()));
}

/// The corners before and after some rows of a projected ground.
std::vector<Vector> projected_corners(const Ground& ground, Range rows) {
  std::vector<Point> points;
  for (Index j = rows.begin; j <= rows.end(); ++j) {
    for (Index i = 0; i <= ground.nx(); ++i)
      points.push_back({static_cast<double>(i), static_cast<double>(j)});
  }
  std::vector<Vector> corners;
  for (const LonLat place : ground.places(points)) corners.push_back(to_vector(place));
  return corners;
}

}  // namespace

bool is_projected(const Ground& ground) {
  const MapPlacement* map = ground.projection();
  return map != nullptr && !ground.is_mesh() && map->gives_positions &&
         map->x_axis == ground.plane().axes[1]->name && map->y_axis == ground.plane().axes[0]->name;
}

std::vector<double> cells_counted_once(const Ground& ground) {
  const std::optional<Factor> once = ground.counted_once();
  return once ? read_broadcast(*once->field, ground.plane(), ground.plane().whole())
              : std::vector<double>();
}

Outlines::Outlines(const Ground& ground, bool once) : ground_(ground) {
  if (once) counted_ = cells_counted_once(ground);
  if (!lists_corners(ground) && !is_projected(ground))
    amid_centres_ = cell_corners(*ground.longitude(), *ground.latitude(), ground.plane());
}

std::vector<Box> Outlines::strips(Index cells) const {
  return split_box(ground_.plane().whole(),
                   ground_.is_mesh() ? cells : std::max(cells, ground_.nx()));
}

Polygons Outlines::read(const Box& strip) const {
  const Range rows = strip[0];
  Polygons polygons = lists_corners(ground_) ? listed(strip) : between_corners(rows);
  for (Index n = 0; n < polygons.size(); ++n) {
    const Index cell = rows.begin * ground_.nx() + n;
    const std::span<const Vector> own = polygons.of_cell(n);
    // No cell is a quarter of the globe wide; such corners are missing, or fill values.
    const auto is_near = [&](const Vector& corner) { return dot(corner, own[0]) > -1e-9; };
    const bool placed = std::ranges::all_of(own, is_near) &&
                        (counted_.empty() || counted_[cell] != 0) &&
                        (!amid_centres_ || amid_centres_->placed[cell] != 0);
    if (!placed) std::fill_n(&polygons.corners[n * polygons.sides], polygons.sides, kNowhere);
  }
  return polygons;
}

Polygons Outlines::listed(Box box) const {
  Grid grid = ground_.plane();
  grid.axes.push_back(ground_.corner_longitudes()->grid().axes.back());
  const Index sides = grid.axes.back()->size;
  box.push_back({0, sides});
  Polygons polygons{sides, {}, read_broadcast(*ground_.corner_longitudes(), grid, box)};
  std::vector<double>& east = polygons.longitudes;
  const std::vector<double> north = read_broadcast(*ground_.corner_latitudes(), grid, box);
  std::vector<Vector>& corners = polygons.corners;
  corners.resize(east.size());
  // Most corners are those of the cell before or below, which spares their sines and cosines.
  const auto earlier = [&](Index n, Index cell) {
    for (Index other = cell * sides; cell >= 0 && other < (cell + 1) * sides; ++other) {
      if (east[other] == east[n] && north[other] == north[n]) return other;
    }
    return Index{-1};
  };
  for (Index cell = 0, n = 0; cell < polygons.size(); ++cell) {
    for (Index side = 0; side < sides; ++side, ++n) {
      Index same = earlier(n, cell - 1);
      if (same < 0) same = earlier(n, cell - ground_.nx());
      corners[n] = same >= 0 ? corners[same] : to_vector({east[n], north[n]});
      // Cells with fewer corners than the rest end in missing ones.
      if (side < 3 || !corners[n].is_missing()) continue;
      corners[n] = corners[n - 1];
      east[n] = east[n - 1];
    }
  }
  return polygons;
}

Polygons Outlines::between_corners(Range rows) const {
  const Index width = ground_.nx() + 1;
  const std::vector<Vector> own =
      amid_centres_ ? std::vector<Vector>() : projected_corners(ground_, rows);
  const Vector* points = amid_centres_ ? &amid_centres_->points[rows.begin * width] : own.data();
  std::vector<double> east((rows.count + 1) * width);
  for (std::size_t n = 0; n < east.size(); ++n)
    east[n] = std::atan2(points[n].y, points[n].x) / kDegree;
  Polygons polygons;
  polygons.corners.reserve(4 * east.size());
  polygons.longitudes.reserve(4 * east.size());
  for (Index j = 0; j < rows.count; ++j) {
    for (Index first = j * width; first < (j + 1) * width - 1; ++first) {
      for (const Index n : {first, first + 1, first + width + 1, first + width}) {
        polygons.corners.push_back(points[n]);
        polygons.longitudes.push_back(east[n]);
      }
    }
  }
  return polygons;
}

}  // namespace sounder
