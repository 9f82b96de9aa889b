#include "core/geo/projection.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/geo/graticule.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/state/map_coordinates.h"
#include "tests/geo/grids.h"

namespace sounder::test {
namespace {

using testing::ElementsAre;

double any_between(int low, int high) {
  return *rc::gen::resize(100, rc::gen::inRange(low * 64, high * 64)) / 64.0;
}

MapProjection any_map() {
  MapProjection map{static_cast<Projection>(*rc::gen::element(0, 1, 2, 3, 4, 5, 6, 7)),
                    any_between(-360, 360)};
  if (map.takes_latitude()) map.central_latitude = any_between(-90, 90);
  return map;
}

RC_GTEST_PROP(Projection, InverseUndoesForward, ()) {
  const MapProjection map = any_map();
  const LonLat place{any_between(-360, 360) + 0.001, any_between(-89, 89) + 0.001};
  const auto point = map.forward(place.longitude, place.latitude);
  RC_PRE(point.has_value());
  const auto back = map.inverse(point->x, point->y);
  RC_ASSERT(back.has_value());
  RC_ASSERT(length(to_vector({wrap_longitude(back->longitude, 0), back->latitude}) -
                   to_vector(place)) < 1e-7);
}

RC_GTEST_PROP(Projection, ExpressionsAgreeWithForward, ()) {
  const MapProjection map = any_map();
  const LonLat place{any_between(-360, 360), any_between(-90, 90)};
  const auto [x, y] = map_coordinates(map, constant(place.longitude), constant(place.latitude));
  const MapPoint expected =
      map.forward(place.longitude, place.latitude).value_or(MapPoint{1e9, 1e9});
  RC_ASSERT(std::abs(x->number - expected.x) < 1e-9);
  RC_ASSERT(std::abs(y->number - expected.y) < 1e-9);
}

RC_GTEST_PROP(Projection, VisibleRangeHoldsEveryPixel, ()) {
  const MapProjection map = any_map();
  const double x = map.bounds().x0 + any_between(-20, 220);
  const double y = any_between(-110, 80);
  const MapWindow window{x, x + any_between(1, 150), y, y + any_between(1, 150)};
  const auto range = map.visible_range(window);
  for (int n = 0; n < 400; ++n) {
    const auto place = map.inverse(window.column_x(n % 20, 20), window.row_y(n / 20, 20));
    if (!place) continue;
    RC_ASSERT(range.has_value());
    RC_ASSERT(wrap_longitude(place->longitude, range->west) <= range->east);
    RC_ASSERT(place->latitude >= range->south && place->latitude <= range->north);
  }
}

TEST(Projection, EqualEarthKeepsAreas) {
  const MapProjection map{Projection::equal_area, 30};
  for (const double lat : {-80.0, -20.0, 0.0, 45.0, 70.0}) {
    const MapPoint at = *map.forward(100, lat);
    const double width = map.forward(100.001, lat)->x - at.x;
    const double height = map.forward(100, lat + 0.001)->y - at.y;
    EXPECT_NEAR(width * height * 1e6, std::cos(lat * kDegree), 1e-4);
  }
  EXPECT_NEAR(map.bounds().x1 / map.bounds().y1, 2.0546, 1e-4);
}

TEST(Projection, PolarMapsAreSeenFromOutside) {
  const MapProjection north{Projection::north_polar, -45};
  EXPECT_LT(north.forward(-45, 70)->y, 0);
  EXPECT_GT(north.forward(45, 70)->x, 0);
  EXPECT_FALSE(north.forward(0, -1));
  const MapProjection south{Projection::south_polar, 0};
  EXPECT_GT(south.forward(0, -70)->y, 0);
  EXPECT_GT(south.forward(90, -70)->x, 0);
}

TEST(Projection, KnowsLongitudesByUnitsOrName) {
  EXPECT_TRUE(is_longitude(*make_axis("X", Role::x, "Degrees east", {1})));
  EXPECT_TRUE(is_longitude(*make_axis("X", Role::x, "degreeE", {1})));
  EXPECT_TRUE(is_longitude(*make_axis("lon", Role::x, "degrees", {1})));
  EXPECT_FALSE(is_longitude(*make_axis("rlon", Role::x, "degrees", {1})));
  EXPECT_FALSE(is_longitude(*make_axis("lon", Role::x, "km", {1})));
  EXPECT_FALSE(is_latitude(*make_axis("lat", Role::y, "", {100, 200})));
}

TEST(Projection, DefaultSuitsTheGrid) {
  EXPECT_EQ(Ground::of(lon_lat_grid(steps(20.5, 1, 360), steps(-89.5, 1, 180)))->default_map(),
            (MapProjection{Projection::plate_carree, 200}));
  EXPECT_EQ(Ground::of(lon_lat_grid(steps(0, 2, 180), steps(-78, 1, 30)))->default_map(),
            (MapProjection{Projection::south_polar, 0}));
  EXPECT_EQ(Ground::of(curvilinear_grid(40, 40, polar_cap(20, 20, 0.5)))->default_map().kind,
            Projection::north_polar);
  EXPECT_EQ(Ground::of(curvilinear_grid(90, 60, tripolar(90, 60)))->default_map(), MapProjection{});
  const auto date_line = [](double i, double j) { return LonLat{170 + i, j}; };
  EXPECT_NEAR(Ground::of(curvilinear_grid(31, 10, date_line))->default_map().central_longitude, 185,
              1);
}

std::vector<std::string> labels(const MapProjection& map, const MapWindow& window, bool meridians) {
  std::vector<std::string> found;
  for (const GraticuleLine& line : graticule(map, window)) {
    const Polyline& part = line.parts.front();
    const bool upright =
        std::abs(part.back().x - part.front().x) < std::abs(part.back().y - part.front().y);
    if (upright == meridians) found.push_back(line.label);
  }
  return found;
}

TEST(Graticule, LabelsRoundAngles) {
  const MapProjection map{Projection::plate_carree, 200};
  EXPECT_THAT(labels(map, map.bounds(), true),
              ElementsAre("60°E", "120°E", "180°", "120°W", "60°W", "0°"));
  EXPECT_THAT(labels(map, {30, 31, -0.45, 0.45}, false),
              ElementsAre("0.4°S", "0.2°S", "0°", "0.2°N", "0.4°N"));
  EXPECT_TRUE(graticule(map, {500, 600, 0, 10}).empty());
}

RC_GTEST_PROP(Graticule, StaysInTheWindow, ()) {
  const MapProjection map = any_map();
  const double x = map.bounds().x0 + any_between(0, 200);
  const double y = any_between(-100, 50);
  const MapWindow window{x, x + any_between(1, 300), y, y + any_between(1, 200)};
  for (const GraticuleLine& line : graticule(map, window)) {
    for (const Polyline& part : line.parts) {
      for (const MapPoint& point : part) {
        RC_ASSERT(point.x >= window.x0 && point.x <= window.x1);
        RC_ASSERT(point.y >= window.y0 && point.y <= window.y1);
      }
    }
  }
}

}  // namespace
}  // namespace sounder::test
