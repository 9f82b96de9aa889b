#include "core/geo/weights.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "core/base/error.h"
#include "core/data/memory_field.h"
#include "core/geo/sphere.h"
#include "tests/geo/grids.h"

namespace sounder::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using Values = std::vector<double>;

constexpr double kSphere = 4 * std::numbers::pi * kEarthRadius * kEarthRadius;

Values all(const FieldPtr& field) { return read_values(*field, field->grid().whole()); }

double total(const FieldPtr& field) {
  const Values values = all(field);
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// One cell of 1 km², with levels.
FieldInfo column(const AxisPtr& z) {
  return {"v",
          {{z, make_axis("y", Role::y, "km", {5}, {4, 6}),
            make_axis("x", Role::x, "m", {0}, {250, -250})}}};
}

RC_GTEST_PROP(Area, GlobalGridsSumToTheSphere, ()) {
  const Index nx = *rc::gen::inRange(2, 50);
  const Index ny = *rc::gen::inRange(2, 50);
  const Values rows = *rc::gen::arbitrary<bool>() ? steps(90, -180.0 / (ny - 1), ny)
                                                  : steps(-90 + 90.0 / ny, 180.0 / ny, ny);
  const FieldInfo info = lon_lat_grid(steps(*rc::gen::inRange(-180, 180), 360.0 / nx, nx), rows);
  RC_ASSERT(std::abs(total(cell_area(info)) / kSphere - 1) < 1e-12);
}

TEST(Area, LongitudesThatWrapKeepTheirWidth) {
  const Values areas = all(cell_area(lon_lat_grid({359, 1.5, 4}, {-45, 45})));
  EXPECT_THAT(areas, testing::Each(DoubleNear(kSphere / 2 * 2.5 / 360, 1)));
}

TEST(Area, CurvilinearCellsTileTheSphere) {
  const auto regular = [](double i, double j) { return LonLat{5 * i, -90 + 5 * j}; };
  EXPECT_NEAR(total(cell_area(curvilinear_grid(72, 37, regular))) / kSphere, 1, 1e-12);
  const double north_of_80s = (1 + std::sin(80 * kDegree)) / 2;
  EXPECT_NEAR(total(cell_area(curvilinear_grid(180, 120, tripolar(180, 120), true))) / kSphere,
              north_of_80s, 1e-4);
}

TEST(Area, UsesTheCornersThatTheFileLists) {
  const AxisPtr cell = std::make_shared<Axis>(Axis{"cell", 1});
  const AxisPtr corner = std::make_shared<Axis>(Axis{"corner", 4});
  FieldInfo info{"v", {{cell}}};
  info.geometry.corner_longitudes = memory_field({"xv", {{cell, corner}}}, Values{0, 90, 0, NAN});
  info.geometry.corner_latitudes = memory_field({"yv", {{cell, corner}}}, Values{0, 0, 90, NAN});
  EXPECT_NEAR(total(cell_area(info)) / kSphere, 0.125, 1e-14);
}

TEST(Volume, ConvertsTheFilesOwnMeasures) {
  FieldInfo info = column(make_axis("z_t", Role::z, "centimeters", {500, 1500}));
  const Grid plane{{info.grid.axes[1], info.grid.axes[2]}};
  info.geometry.area =
      memory_field({.name = "TAREA", .grid = plane, .units = "centimeter^2"}, Values{3e4});
  EXPECT_THAT(all(cell_volume(info)), Pointwise(DoubleNear(1e-9), Values{30, 30}));
  info.geometry.thickness = memory_field(
      {.name = "dz", .grid = {{info.grid.axes[0]}}, .units = "cm"}, Values{1000, 1200});
  EXPECT_THAT(all(cell_volume(info)), Pointwise(DoubleNear(1e-9), Values{30, 36}));
  info.geometry.volume =
      memory_field({.name = "vol", .grid = info.grid, .units = "km3"}, Values{1, 2});
  EXPECT_THAT(all(cell_volume(info)), Pointwise(DoubleNear(1e-3), Values{1e9, 2e9}));
}

TEST(Volume, LevelsEndAtTheSurfaceOrTheirBounds) {
  const auto volumes = [](Values levels, Values bounds = {}) {
    return all(cell_volume(
        column(make_axis("z", Role::z, "METERS", std::move(levels), std::move(bounds)))));
  };
  EXPECT_EQ(volumes({0, 10, 30}), (Values{5e6, 15e6, 20e6}));
  EXPECT_EQ(volumes({-30, -10, -2}), (Values{20e6, 14e6, 6e6}));
  EXPECT_EQ(volumes({0, 10}, {0, 4, 25}), (Values{4e6, 21e6}));
}

TEST(Volume, TerrainFollowingLevelsReadTheSameInAnyBlock) {
  FieldInfo info = column(make_axis("s", Role::z, "", {-0.9, -0.6, -0.3, -0.1}));
  info.grid.axes.insert(info.grid.axes.begin(), make_axis("time", Role::time, "", {0, 1}));
  info.geometry.depth = memory_field({"depth", info.grid}, Values{90, 60, 30, 10, 9, 6, 3, 1});
  const FieldPtr volume = cell_volume(info);
  const Values expected{30e6, 30e6, 25e6, 20e6, 3e6, 3e6, 2.5e6, 2e6};
  EXPECT_EQ(all(volume), expected);
  for (Index k = 0; k < 4; ++k) {
    EXPECT_EQ(read_values(*volume, {{0, 2}, {k, 1}, {0, 1}, {0, 1}}),
              (Values{expected[k], expected[4 + k]}));
  }
}

TEST(Area, HasFewAxesAndAnIdThatFollowsTheGrid) {
  FieldInfo info = lon_lat_grid({0, 1}, {0, 1});
  const std::uint64_t id = cell_area(info)->id();
  info.grid.axes.insert(info.grid.axes.begin(), make_axis("time", Role::time, "", {0, 1}));
  EXPECT_EQ(cell_area(info)->grid().describe(), "lat 2 × lon 2");
  EXPECT_EQ(cell_area(info)->id(), id);
  info.grid.axes[1] = make_axis("lat", Role::y, "degrees_north", {0, 1}, {0, 0.5, 1});
  EXPECT_NE(cell_area(info)->id(), id);
}

TEST(Volume, SaysWhyAGridHasNone) {
  const auto expect_cause = [](const FieldInfo& info, const char* cause) {
    EXPECT_THAT([&] { cell_volume(info); }, testing::ThrowsMessage<DataError>(HasSubstr(cause)));
  };
  expect_cause(lon_lat_grid({0, 1}, {0, 1}), "no vertical axis");
  expect_cause(lon_lat_grid({0}, {0, 1}), "lon has a single coordinate");
  expect_cause(column(make_axis("level", Role::z, "hPa", {850, 500})), "level is in hPa");
  expect_cause({"v", {{make_axis("y", Role::y, "", {0, 1}), make_axis("x", Role::x, "", {0, 1})}}},
               "neither lengths");
}

}  // namespace
}  // namespace sounder::test
