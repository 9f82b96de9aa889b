#include "core/geo/ground.h"

#include <gmock/gmock.h>

#include <numeric>

#include "core/data/memory_field.h"
#include "core/geo/sphere.h"
#include "core/geo/vertical.h"
#include "core/geo/weights.h"
#include "tests/geo/grids.h"

namespace sounder::test {
namespace {

double area_of(const FieldInfo& info) {
  const FieldPtr area = cell_area(info);
  const std::vector<double> cells = read_values(*area, area->grid().whole());
  return std::accumulate(cells.begin(), cells.end(), 0.0);
}

bool same_ground(const FieldInfo& a, const FieldInfo& b) {
  return Ground::of(a)->same_as(*Ground::of(b));
}

TEST(Ground, KnowsAfterHowManyColumnsItComesRound) {
  const auto regular = [](Index nx) { return lon_lat_grid(steps(0, 10, nx), {0, 10}); };
  const auto bent = [](Index nx) { return curvilinear_grid(nx, 30, tripolar(36, 30)); };
  for (const Index nx : {35, 36, 37, 38}) {
    EXPECT_EQ(Ground::of(regular(nx))->period(), nx < 36 ? 0 : 36) << nx;
    EXPECT_EQ(Ground::of(bent(nx))->period(), nx < 36 ? 0 : 36) << nx;
  }
  EXPECT_EQ(Ground::of(curvilinear_grid(40, 40, polar_cap(20, 20, 0.5)))->period(), 0);
}

TEST(Ground, AHaloAndAFoldWeighOnce) {
  const Placement place = tripolar(72, 48);
  // Two more columns, and one more row that mirrors the last across the fold.
  const auto with_halo = [&](double i, double j) {
    return j < 48 ? place(i, j) : place(71 - i, 47);
  };
  const double plain = area_of(curvilinear_grid(72, 48, place));
  EXPECT_NEAR(area_of(curvilinear_grid(74, 49, with_halo)) / plain, 1, 1e-3);
}

TEST(Ground, EachFaceHasItsOwnPlacesAndAreas) {
  const auto low = [](double i, double j) { return LonLat{i + 0.1 * j, j}; };
  const auto high = [](double i, double j) { return LonLat{90 + i + 0.1 * j, 60 + j}; };
  const std::array faces{curvilinear_grid(5, 4, low), curvilinear_grid(5, 4, high)};
  FieldInfo both = faces[0];
  both.grid.axes.insert(both.grid.axes.begin(), std::make_shared<Axis>(Axis{"face", 2}));
  for (const auto part : {&Geometry::longitude, &Geometry::latitude}) {
    std::vector<double> values;
    for (const FieldInfo& face : faces) {
      const auto own = read_values(*(face.geometry.*part), face.grid.whole());
      values.insert(values.end(), own.begin(), own.end());
    }
    both.geometry.*part = memory_field({"place", both.grid}, values);
  }
  EXPECT_NEAR(area_of(both) / (area_of(faces[0]) + area_of(faces[1])), 1, 1e-12);
  EXPECT_EQ(Ground::of(both, {{"face", {1, 1}}})->locator({})->find(92.2, 62), 2 * 5 + 2);
}

TEST(Ground, EqualsAnotherOnlyIfEveryCellLiesAlike) {
  const Placement cap = polar_cap(10, 10, 1);
  const auto dented = [&](double i, double j) { return cap(i, i == 3 && j == 17 ? j + 0.2 : j); };
  const auto turned = [&](double i, double j) {
    return LonLat{cap(i, j).longitude + 360, cap(i, j).latitude};
  };
  EXPECT_TRUE(same_ground(curvilinear_grid(20, 20, cap), curvilinear_grid(20, 20, turned, true)));
  EXPECT_FALSE(same_ground(curvilinear_grid(20, 20, cap), curvilinear_grid(20, 20, dented)));
  EXPECT_TRUE(same_ground(lon_lat_grid({-10, -5}, {0, 1}), lon_lat_grid({350, 355}, {0, 1})));
  EXPECT_FALSE(same_ground(lon_lat_grid({0, 5}, {70, 75}), lon_lat_grid({0, 5}, {-70, -75})));
  const auto flat = [](const char* units, double step) {
    return FieldInfo{
        "v",
        {{make_axis("y", Role::y, units, {0, step}), make_axis("x", Role::x, units, {0, step})}}};
  };
  EXPECT_TRUE(same_ground(flat("km", 1), flat("m", 1000)));
  EXPECT_FALSE(same_ground(flat("cm", 1), flat("m", 1)));
}

TEST(Vertical, GivesDepthsInMetresBelowTheSurface) {
  const auto levels = [](const char* units, std::vector<double> values, bool down) {
    Axis z = *make_axis("z", Role::z, units, std::move(values));
    z.points_down = down;
    return Vertical({"v", {{std::make_shared<Axis>(z)}}});
  };
  for (const Vertical& own : {levels("cm", {2000, 500}, true), levels("m", {-20, -5}, false),
                              levels("m", {-20, -5}, true)}) {
    EXPECT_THAT(read_values(*own.depth(), {{0, 2}}), testing::ElementsAre(20, 5));
    EXPECT_EQ(own.surface_level(), 1);
  }
  EXPECT_EQ(levels("hPa", {10, 500, 1000}, true).depth(), nullptr);
  EXPECT_EQ(levels("hPa", {10, 500, 1000}, true).surface_level(), 2);
  EXPECT_EQ(levels("dbar", {10, 500, 1000}, true).surface_level(), 0);
}

}  // namespace
}  // namespace sounder::test
