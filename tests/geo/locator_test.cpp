#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/geo/cell_locator.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "tests/geo/grids.h"

namespace sounder::test {
namespace {

using testing::ElementsAre;

constexpr std::array kKinds{Projection::plate_carree, Projection::north_polar,
                            Projection::south_polar, Projection::equal_area};

/// Checks a picture against the true places: each pixel north of `covered` has a cell, whose
/// centre is at most `reach` degrees away.
void expect_true_picture(const FieldInfo& info, Index nx, const Placement& place,
                         const MapProjection& map, const MapWindow& window, double covered,
                         double reach) {
  constexpr int kSide = 301;
  const auto pixels = Ground::of(info)->locator(map)->rasterise(window, kSide, kSide);
  for (int n = 0; n < kSide * kSide; ++n) {
    const auto at = map.inverse(window.column_x(n % kSide, kSide), window.row_y(n / kSide, kSide));
    if (pixels[n] < 0) {
      ASSERT_TRUE(!at || at->latitude < covered)
          << "gap at " << at->longitude << ", " << at->latitude;
      continue;
    }
    ASSERT_TRUE(at);
    const Index j = pixels[n] / nx;
    ASSERT_LT(length(to_vector(place(pixels[n] % nx, j)) - to_vector(*at)), reach * kDegree)
        << "streak at " << at->longitude << ", " << at->latitude;
  }
}

TEST(MapLocator, KeepsTheFilesOwnLongitudes) {
  const FieldInfo info = lon_lat_grid(steps(20.5, 1, 360), steps(-89.5, 1, 180));
  const auto locator = Ground::of(info)->locator(Ground::of(info)->default_map());
  EXPECT_EQ(locator->extent(), (MapWindow{20, 380, -90, 90}));
  const auto pixels = locator->rasterise(locator->extent(), 360, 180);
  for (int n = 0; n < 360 * 180; ++n) ASSERT_EQ(pixels[n], (179 - n / 360) * 360 + n % 360);
  EXPECT_EQ(locator->find(19, 0), -1);
}

TEST(MapLocator, DrawsDescendingAxesNorthUpInEveryProjection) {
  const FieldInfo info = lon_lat_grid(steps(358, -2, 180), steps(90, -2, 91));
  const auto place = [](double i, double j) { return LonLat{358 - 2 * i, 90 - 2 * j}; };
  for (const Projection kind : kKinds) {
    const MapProjection map{kind, -33};
    expect_true_picture(info, 180, place, map, map.bounds(), -90, 1.42);
  }
}

TEST(MapLocator, JoinsARegionAcrossTheFilesSeam) {
  const FieldInfo wrapped = lon_lat_grid({359, 1.5, 4}, {0, 1});
  const auto locator = Ground::of(wrapped)->locator({});
  EXPECT_THAT(locator->rasterise({-5, 7.5, 0, 0}, 5, 1), ElementsAre(-1, 0, 1, 2, -1));
  const FieldInfo sorted = lon_lat_grid({0.5, 345.5, 350.5, 355.5}, {0, 1});
  EXPECT_THAT(Ground::of(sorted)->locator({})->rasterise({-22, 8, 0, 0}, 6, 1),
              ElementsAre(-1, 1, 2, 3, 0, -1));
}

TEST(MapLocator, UnevenGlobalAxisLeavesNoGapAtItsSeam) {
  const FieldInfo info = lon_lat_grid({0, 40, 100, 170, 240, 300}, {0, 1});
  EXPECT_THAT(Ground::of(info)->locator({})->rasterise({-180, 180, 0, 0}, 720, 1),
              testing::Each(testing::Ge(0)));
}

TEST(MapLocator, TripolarGridHasNoGapsOrStreaks) {
  for (const bool transposed : {false, true}) {
    const FieldInfo info = curvilinear_grid(120, 80, tripolar(120, 80), transposed);
    for (const Projection kind : kKinds) {
      const MapProjection map{kind, 17};
      expect_true_picture(info, 120, tripolar(120, 80), map, map.bounds(), -79.5, 2.2);
    }
    // Close up along the fold, which runs down this map's middle, and along the seam.
    expect_true_picture(info, 120, tripolar(120, 80), {Projection::north_polar, 80},
                        {-0.01, 0.01, -60, 60}, 0, 2.2);
  }
}

TEST(MapLocator, CellOverThePoleSpansAllLongitudes) {
  const FieldInfo info = curvilinear_grid(21, 21, polar_cap(10, 10, 1));
  const auto locator = Ground::of(info)->locator({});
  EXPECT_THAT(locator->rasterise({-180, 180, 89.6, 90}, 90, 4), testing::Each(10 * 21 + 10));
  EXPECT_EQ(locator->extent().x0, -180);
  EXPECT_EQ(locator->extent().y1, 90);
  expect_true_picture(info, 21, polar_cap(10, 10, 1), {}, {-180, 180, 70, 90}, 80, 0.72);
}

TEST(MapLocator, RegularGridGivenInTwoDimensionsClosesAtThePoles) {
  for (const double first : {-90.0, -87.5}) {
    const auto place = [=](double i, double j) { return LonLat{5 * i, first + 5 * j}; };
    const FieldInfo info = curvilinear_grid(72, first == -90 ? 37 : 36, place);
    expect_true_picture(info, 72, place, {Projection::north_polar}, {-0.1, 0.1, -0.1, 0.1}, 0, 2.6);
    expect_true_picture(info, 72, place, {}, {-180, 180, -90, 90}, -90, 3.6);
  }
}

TEST(MapLocator, CellsWithoutCoordinatesLeaveOnlyTheirOwnHole) {
  for (const LonLat fill : {LonLat{NAN, NAN}, LonLat{0, 0}}) {
    const auto locator =
        Ground::of(curvilinear_grid(10, 10, [=](double i, double j) {
          return i >= 3 && i <= 4 && j >= 3 && j <= 5 ? fill : LonLat{50 + i, 10 + j};
        }))->locator({});
    const auto pixels = locator->rasterise({49.5, 59.5, 19.5, 9.5}, 40, 40);
    for (int n = 0; n < 1600; ++n) {
      const int i = n % 40 / 4;
      const int j = n / 160;
      ASSERT_EQ(pixels[n], i >= 3 && i <= 4 && j >= 3 && j <= 5 ? -1 : j * 10 + i);
    }
    EXPECT_EQ(locator->find(0, 0), -1);
  }
}

TEST(MapLocator, DistantPatchesAreNotBridged) {
  const auto locator = Ground::of(curvilinear_grid(10, 5, [](double i, double j) {
                         return LonLat{i < 5 ? i : 100 + i, j};
                       }))->locator({});
  EXPECT_EQ(locator->find(30, 2), -1);
  EXPECT_EQ(locator->find(107, 2), 27);
}

TEST(MapLocator, InnerColumnsWinOverTheirHaloCopies) {
  const auto place = [](double i, double j) { return LonLat{5 * (i - 1), 5 * j}; };
  const auto pixels = Ground::of(curvilinear_grid(74, 5, place))
                          ->locator({})
                          ->rasterise({-12.5, 7.5, 10, 10}, 4, 1);
  EXPECT_THAT(pixels, ElementsAre(2 * 74 + 71, 2 * 74 + 72, 2 * 74 + 1, 2 * 74 + 2));
}

TEST(MapLocator, ResolvesCellsOfOneMetre) {
  const auto place = [](double i, double j) { return LonLat{-120 + 1e-5 * i, 37 - 1e-5 * j}; };
  const auto locator = Ground::of(curvilinear_grid(20, 20, place))->locator({});
  const auto pixels = locator->rasterise(locator->extent(), 60, 60);
  for (int n = 0; n < 3600; ++n) ASSERT_EQ(pixels[n], n / 180 * 20 + n % 60 / 3);
}

RC_GTEST_PROP(MapLocator, FindsEachCellAtItsCentre, ()) {
  const Index nx = *rc::gen::inRange(1, 30);
  const Index ny = *rc::gen::inRange(2, 30);
  const Placement place =
      polar_cap(*rc::gen::inRange(-20, 20) / 2.0, *rc::gen::inRange(-20, 20) / 2.0, 0.7);
  const MapProjection map{*rc::gen::element(kKinds[0], kKinds[1], kKinds[3]), 12.3};
  const auto locator =
      Ground::of(curvilinear_grid(nx, ny, place, *rc::gen::arbitrary<bool>()))->locator(map);
  for (Index n = 0; n < nx * ny; ++n) {
    const Index j = n / nx;
    const LonLat near_centre = place(n % nx + 0.1, j - 0.2);
    const MapPoint point = *map.forward(near_centre.longitude, near_centre.latitude);
    RC_ASSERT(locator->find(point.x, point.y) == n);
  }
}

TEST(PlaneLocator, DrawsUnevenLevelsByCoordinateBelowTheSurface) {
  const auto locator = plane_locator(*make_axis("x", Role::x, "km", {20, 10}),
                                     *make_axis("z", Role::z, "m", {0, 10, 50}));
  EXPECT_EQ(locator->extent(), (MapWindow{5, 25, 0, 70}));
  EXPECT_THAT(locator->rasterise({5, 15, 80, 0}, 1, 10),
              ElementsAre(1, 3, 3, 3, 5, 5, 5, 5, 5, -1));
}

TEST(SectionLocator, FollowsTheTerrain) {
  // Bottom level first, over a floor at 100 m, at 200 m and on land.
  const auto locator =
      section_locator(*make_axis("x", Role::x, "km", {0, 10, 20}), {75, 150, NAN, 25, 50, NAN});
  EXPECT_EQ(locator->extent(), (MapWindow{-5, 25, 0, 200}));
  EXPECT_THAT(locator->rasterise({0, 0, 200, 0}, 1, 4), ElementsAre(3, 0, -1, -1));
  EXPECT_THAT(locator->rasterise({10, 10, 200, 0}, 1, 4), ElementsAre(4, 4, 1, 1));
  EXPECT_EQ(locator->find(4, 139), 0);
  EXPECT_EQ(locator->find(4, 141), -1);
  EXPECT_EQ(locator->find(20, 10), -1);
}

}  // namespace
}  // namespace sounder::test
