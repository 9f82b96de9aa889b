#include <fmt/core.h>

#include "core/geo/sphere.h"
#include "tests/language/language_test.h"

namespace sounder::test {
namespace {

AxisPtr even_axis(const char* name, Role role, const char* units, Index size, double first,
                  double step) {
  Axis axis{name, size, role, "", units};
  for (Index i = 0; i < size; ++i) axis.values.push_back(first + step * static_cast<double>(i));
  return std::make_shared<Axis>(std::move(axis));
}

FieldPtr zeros(const Grid& grid, Geometry geometry = {}) {
  return memory_field({.name = "f", .grid = grid, .geometry = std::move(geometry)},
                      std::vector<double>(cell_count(grid.whole())));
}

TEST_P(Language, DerivativesAreExactForAParabolaAndMissingBesideAHole) {
  const AxisPtr depth = make_axis("depth", 7, Role::z, {0, 1, 3, 7, 8, 9, 11});
  data = make_dataset({memory_field({"f", {{depth}}}, std::vector<float>(7))});
  EXPECT_VALUES(values("ddz(f + z ** 2)"), 0, 2, 6, 14, 16, 18, 22);
  // An end with a single neighbour takes the line to it.
  EXPECT_VALUES(values("ddz(f + (k == 4 ? null : z ** 2))"), 0, 2, 6, kGap, kGap, kGap, 20);
  EXPECT_VALUES(result("field r = ddz(f + z ** 2);", nullptr, {{"depth", {1, 2}}}), 4, 4);
  EXPECT_NEAR(values("gradmag(f - z ** 2)")[1], 2, 1e-6);
}

TEST_P(Language, DerivativesAndFiltersPassOverRepeatedColumnsAtTheSeam) {
  for (const Index columns : {12, 13, 14}) {
    SCOPED_TRACE(columns);
    data = make_dataset({zeros({{even_axis("lat", Role::y, "degrees_north", 3, -1, 1),
                                 even_axis("lon", Role::x, "degrees_east", columns, 0, 30)}})});
    // A step that holds at one place must hold when all is turned by half the globe.
    for (const std::string step :
         {"1e6 * ddx(v)", "gaussian(v, 4)", "median(v, 2)", "diffuse(v, 9, 20)",
          "bilateral(v, 1, 3)", "kuwahara(v, 2)", "convolve(v, [[1, 2, 4]])",
          "gaussian(v[:, 1], 1) + f", "denoise(v, 1, 0.5)"}) {
      const auto turned = [&](int by) {
        return result(fmt::format("float v = f + ((i + {}) % 12 * 5 % 7) ** 1.5 + j; field r = {};",
                                  by, step));
      };
      const Values plain = turned(0);
      const Values half = turned(6);
      for (Index i = 0; i < columns; ++i)
        EXPECT_NEAR(plain[columns + i], half[columns + (i + 6) % 12], 1e-9) << step << " at " << i;
    }
  }
}

TEST_P(Language, ARegionThatTheSeamSplitsHasItsTrueNeighbours) {
  const AxisPtr lon =
      std::make_shared<Axis>(Axis{"lon", 5, Role::x, "", "degrees_east", {0, 1, 357, 358, 359}});
  data = make_dataset({zeros({{even_axis("lat", Role::y, "degrees_north", 1, 0, 1), lon}})});
  const std::string start = "float v = f + (x > 180 ? x - 360 : x) ** 2;";
  EXPECT_VALUES(result(start + "field r = ddx(v) * 6371e3 * 3.14159265358979 / 180;"), 0, 2, -6, -4,
                -2);
  EXPECT_VALUES(result(start + "field r = convolve(v, [[1, 0, 1]]);"), 2, 0, 4, 10, 4);
}

TEST_P(Language, DerivativesOnTheGlobeArePerMetreAndWrapInLongitude) {
  data = make_dataset({zeros({{even_axis("lat", Role::y, "degrees_north", 41, 80, -4),
                               even_axis("lon", Role::x, "degrees_east", 360, -179.5, 1)}})});
  const std::string start =
      "float d = 3.14159265358979 / 180; float v = f + sin(x * d) * sin(y * d);";
  EXPECT_TRUE(same_values(result(start + "field r = 6371e3 * ddx(v);"),
                          result(start + "field r = f + cos(x * d) * tan(y * d);"), 1e-4));
  const Scope inner{{"lat", {1, 39}}};
  EXPECT_TRUE(same_values(result(start + "with (shapeof(f[:, 1:39])) field r = 6371e3 * ddy(v);"),
                          result(start + "field r = f + sin(x * d) * cos(y * d);", nullptr, inner),
                          1e-3));
  // A region has ends.
  EXPECT_VALUES(result("field r = ddx(f + i) * 6371e3 * 3.14159265358979 / 180;", nullptr,
                       {{"lat", {20, 1}}, {"lon", {0, 3}}}),
                1, 1, 1);
}

TEST_P(Language, DerivativesOnACurvilinearGridGoByTrueDistances) {
  const Grid grid{{make_axis("eta", 3, Role::y), make_axis("xi", 4, Role::x)}};
  // Rows run north, a tenth of a degree a step.
  Values longitudes;
  Values latitudes;
  for (int cell = 0; cell < 12; ++cell) {
    const int row = cell / 4;
    longitudes.push_back(30 - row);
    latitudes.push_back(60 + 0.1 * (cell % 4));
  }
  data = make_dataset({zeros(
      grid, {memory_field({"lon", grid}, longitudes), memory_field({"lat", grid}, latitudes)})});
  EXPECT_TRUE(same_values(result("with (shapeof(f)) field r = 1 / ddx(f + i);"),
                          Values(12, 0.1 * kDegree * kEarthRadius), 1e-5));
}

}  // namespace
}  // namespace sounder::test
