#include "core/analysis/places.h"

#include <cmath>

#include "core/base/error.h"
#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/io/gdal/loader.h"
#include "core/io/writers/grid_mapping.h"

namespace sounder {
namespace {

using Place = std::function<LonLat(Point)>;

Place through(std::shared_ptr<const Crs> crs, std::function<Point(Point)> on_map) {
  return [crs = std::move(crs), on_map = std::move(on_map)](Point at) {
    Point point = on_map(at);
    crs->to_lon_lat({&point.x, 1}, {&point.y, 1});
    return LonLat{point.x, point.y};
  };
}

Place on_pixels(std::shared_ptr<const Crs> crs, const gdal::Transform& t) {
  return through(std::move(crs), [t](Point at) {
    return Point{t[0] + t[1] * at.x + t[2] * at.y, t[3] + t[4] * at.x + t[5] * at.y};
  });
}

/// For a plane that has a projection, but no longitudes and latitudes. May be null.
Place by_projection(const FieldInfo& info, const Georeference& georeference) {
  const AxisPtr x = info.grid.find(Role::x);
  const AxisPtr y = info.grid.find(Role::y);
  if (!x || !y) return nullptr;
  const std::optional<double> metres = in_metres(x->units);
  const std::string definition = io::crs_definition(georeference, metres.value_or(1));
  if (definition.empty()) return nullptr;
  const auto crs = find_crs(definition);
  if (crs && georeference.transform) return on_pixels(crs, *georeference.transform);
  if (!crs || !metres || !crs->info().is_projected) return nullptr;
  return through(crs, [x, y, scale = *metres / crs->info().unit](Point at) {
    return Point{scale * coordinate_at(*x, at.x), scale * coordinate_at(*y, at.y)};
  });
}

}  // namespace

Polyline outline_of(Range columns, Range rows) {
  const auto at = [](Index x, Index y) {
    return Point{static_cast<double>(x), static_cast<double>(y)};
  };
  return {at(columns.begin, rows.begin), at(columns.end(), rows.begin),
          at(columns.end(), rows.end()), at(columns.begin, rows.end()),
          at(columns.begin, rows.begin)};
}

Polyline line_through(Range columns, Range rows) {
  const Polyline ring = outline_of(columns, rows);
  const Point first{ring[0].x + 0.5, ring[0].y + 0.5};
  const Point last{ring[2].x - 0.5, ring[2].y - 0.5};
  return first == last ? Polyline{first} : Polyline{first, last};
}

Places::Places(const FieldInfo& info, const Georeference& georeference) {
  if (!is_geographic(info)) {
    place_ = by_projection(info, georeference);
  } else {
    const GroundPtr ground = Ground::of(info);
    place_ = [ground](Point at) { return ground->places({&at, 1})[0]; };
    bends_ = !ground->meridians();
  }
  if (!place_) throw DataError("the data has neither longitudes and latitudes nor a projection");
}

std::vector<LonLat> Places::trace(const Polyline& line) const {
  constexpr double kCellsToAPoint = 8;
  std::vector<LonLat> places;
  const auto add = [&](Point at) {
    LonLat place = place_(at);
    if (!std::isfinite(place.longitude + place.latitude)) return;
    if (bends_ && !places.empty()) {
      place.longitude = wrap_longitude(place.longitude, places.back().longitude - 180);
    }
    places.push_back(place);
  };
  add(line.front());
  for (std::size_t k = 1; k < line.size(); ++k) {
    const Point a = line[k - 1];
    const Point b = line[k];
    const int steps =
        bends_ ? 1 + static_cast<int>(std::hypot(b.x - a.x, b.y - a.y) / kCellsToAPoint) : 1;
    for (int step = 1; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      add({std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)});
    }
  }
  return places;
}

}  // namespace sounder
