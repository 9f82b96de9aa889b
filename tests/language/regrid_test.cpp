// Seeded cases for the kernels of regridding, against plain loops and analytic fields.

#include <algorithm>
#include <numeric>

#include "tests/language/language_test.h"

namespace sounder::test {
namespace {

constexpr unsigned kRegridSeeds = 6;

/// Cells of random widths from `low` to `high`.
AxisPtr uneven_axis(std::string name, Role role, std::string units, Index size, double low,
                    double high, unsigned seed) {
  Axis axis{std::move(name), size, role, "", std::move(units)};
  axis.bounds = random_values<double>(size + 1, seed, 1, 3, 0);
  axis.bounds[0] = 0;
  std::partial_sum(axis.bounds.begin(), axis.bounds.end(), axis.bounds.begin());
  const double sum = axis.bounds.back();
  for (double& edge : axis.bounds) edge = std::lerp(low, high, edge / sum);
  for (Index i = 0; i < size; ++i) axis.values.push_back((axis.bounds[i] + axis.bounds[i + 1]) / 2);
  axis.points_down = role == Role::z;
  return std::make_shared<Axis>(std::move(axis));
}

Grid uneven_plane(const std::string& prefix, Index ny, Index nx, unsigned seed) {
  return {{uneven_axis(prefix + "lat", Role::y, "degrees_north", ny, -40, 50, seed),
           uneven_axis(prefix + "lon", Role::x, "degrees_east", nx, 10, 130, seed + 100)}};
}

FieldPtr blank_field(std::string name, const Grid& grid, Geometry geometry = {}) {
  return memory_field({.name = std::move(name), .grid = grid, .geometry = std::move(geometry)},
                      std::vector<float>(cell_count(grid.whole())));
}

double shared_extent(const Axis& a, Index i, const Axis& b, Index k) {
  const auto measure = [&](double edge) {
    return a.role == Role::y ? std::sin(edge * M_PI / 180) : edge;
  };
  return std::max(measure(std::min(a.bounds[i + 1], b.bounds[k + 1])) -
                      measure(std::max(a.bounds[i], b.bounds[k])),
                  0.0);
}

TEST_P(Language, RegridsConservativelyLikePlainLoops) {
  for (unsigned seed = 0; seed < kRegridSeeds; ++seed) {
    SCOPED_TRACE(seed);
    limit_memory(seed % 2 == 0 ? 1 << 26 : 1 << 12);
    Grid from = uneven_plane("", 9 + seed, 23 - seed, seed);
    const Grid to = uneven_plane("other_", 4 + 3 * seed, 7 + 2 * seed, seed + 10);
    const Index cells = cell_count(from.whole());
    const Index nx = from.axes[1]->size;
    const std::vector<float> f = random_values<float>(3 * cells, seed, -5, 5, 0.4);
    Values expected;
    for (Index plane = 0; plane < 3; ++plane) {
      for (Index target = 0; target < cell_count(to.whole()); ++target) {
        double sum = 0;
        double area = 0;
        for (Index n = 0; n < cells; ++n) {
          if (std::isnan(f[plane * cells + n])) continue;
          const double own =
              shared_extent(*from.axes[0], n / nx, *to.axes[0], target / to.axes[1]->size) *
              shared_extent(*from.axes[1], n % nx, *to.axes[1], target % to.axes[1]->size);
          sum += own * f[plane * cells + n];
          area += own;
        }
        expected.push_back(sum / area);
      }
    }
    from.axes.insert(from.axes.begin(), make_axis("step", 3, Role::time));
    data = make_dataset({memory_field({"f", from}, f), blank_field("g", to)});
    EXPECT_TRUE(same_values(values("regrid(f, like: g)"), expected, 1e-5));
  }
}

TEST_P(Language, RegridsALinearFieldExactlyOntoTerrainAndPoints) {
  const auto linear = [](double lon, double lat, double depth) {
    return lon - 2 * lat + depth / 8;
  };
  for (unsigned seed = 0; seed < kRegridSeeds; ++seed) {
    SCOPED_TRACE(seed);
    limit_memory(seed % 2 == 0 ? 1 << 26 : 1 << 13);
    Grid from = uneven_plane("", 12, 15, seed);
    from.axes.insert(from.axes.begin(), uneven_axis("depth", Role::z, "m", 9, 0, 900, seed));
    const auto at = [&](double lon, double lat, double depth) {
      const std::array place{depth, lat, lon};
      for (std::size_t d = 0; d < 3; ++d) {
        if (place[d] < from.axes[d]->values.front() || place[d] > from.axes[d]->values.back())
          return kGap;
      }
      return linear(lon, lat, depth);
    };

    const Grid points{{make_axis("point", 200, Role::other)}};
    const Values east = random_values<double>(200, seed + 1, 0, 140, 0);
    const Values north = random_values<double>(200, seed + 2, -45, 55, 0);
    const Values down = random_values<double>(200, seed + 3, 0, 950, 0);
    Values at_points;
    for (std::size_t n = 0; n < east.size(); ++n)
      at_points.push_back(at(east[n], north[n], down[n]));

    Grid terrain = uneven_plane("other_", 5, 6, seed + 4);
    terrain.axes.insert(terrain.axes.begin(), make_axis("s", 4, Role::z));
    Values depths = random_values<double>(120, seed + 5, 0, 200, 0);
    Values on_terrain;
    for (Index n = 0; n < 120; ++n) {
      const Index level = n / 30;
      depths[n] += 230 * static_cast<double>(3 - level);
      on_terrain.push_back(
          at(terrain.axes[2]->value(n % 6), terrain.axes[1]->value(n / 6 % 5), depths[n]));
    }

    data = make_dataset(
        {memory_field({"f", from}, Values(cell_count(from.whole()))),
         blank_field("p", points,
                     {memory_field({"east", points}, east), memory_field({"north", points}, north),
                      memory_field({"down", points}, down)}),
         blank_field("t", terrain, {.depth = memory_field({"level", terrain}, depths)})});
    const std::string source = "regrid(f + lon - 2 * lat + depth / 8, method: \"linear\", like: ";
    EXPECT_TRUE(same_values(values(source + "p)"), at_points, 1e-9));
    EXPECT_TRUE(same_values(values(source + "t)"), on_terrain, 1e-9));
  }
}

TEST_P(Language, TheSlopeOfAPlaneOnAMeshIsExactBesideMissingCells) {
  constexpr Index kSide = 12;
  constexpr double kStep = 1e-3;
  for (unsigned seed = 0; seed < kRegridSeeds; ++seed) {
    SCOPED_TRACE(seed);
    limit_memory(seed % 2 == 0 ? 1 << 26 : 1 << 19);
    // Squares at the equator, whose centres are scattered within them.
    const Values shifts = random_values<double>(2 * kSide * kSide, seed, 0.3, 0.7, 0);
    std::array<Values, 2> centres;
    std::array<Values, 2> corners;
    Values f;
    for (Index cell = 0; cell < kSide * kSide; ++cell) {
      for (const Index d : {0, 1}) {
        const auto first = static_cast<double>(d == 0 ? cell % kSide : cell / kSide);
        centres.at(d).push_back((first + shifts[2 * cell + d]) * kStep);
        for (const double side : {0.0, 1.0 - static_cast<double>(d), 1.0, static_cast<double>(d)})
          corners.at(d).push_back((first + side) * kStep);
      }
      const double plane = (2 * centres[0].back() - 3 * centres[1].back()) * 6371e3 * M_PI / 180;
      f.push_back(cell % 29 == seed + 14 ? kGap : plane);
    }
    const auto mesh =
        std::make_shared<Axis>(Axis{.name = "cell", .size = kSide * kSide, .is_mesh = true});
    const Grid cells{{mesh}};
    const Grid sides{{mesh, make_axis("corner", 4, Role::other)}};
    const Geometry geometry{.longitude = memory_field({"east", cells}, centres[0]),
                            .latitude = memory_field({"north", cells}, centres[1]),
                            .corner_longitudes = memory_field({"easts", sides}, corners[0]),
                            .corner_latitudes = memory_field({"norths", sides}, corners[1])};
    data = make_dataset({memory_field({.name = "f", .grid = cells, .geometry = geometry}, f)});
    for (const auto& [text, slope] : {std::pair{"ddx(f)", 2.0}, std::pair{"ddy(f)", -3.0}}) {
      Values expected = f;
      for (double& own : expected) own = std::isnan(own) ? kGap : slope;
      EXPECT_TRUE(same_values(values(text), expected, 1e-4));
    }
  }
}

TEST_P(Language, RegriddingFillsHolesRingByRingRoundTheGlobe) {
  constexpr Index kRows = 11;
  constexpr Index kColumns = 16;
  for (unsigned seed = 0; seed < kRegridSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const Grid grid{{uneven_axis("lat", Role::y, "degrees_north", kRows, -60, 60, seed),
                     uneven_axis("lon", Role::x, "degrees_east", kColumns, 0, 360, seed)}};
    Values cells = random_values<double>(kRows * kColumns, seed, -5, 5, 0.93);
    data = make_dataset({memory_field({"f", grid}, cells)});
    for (int ring = 0; ring < 2; ++ring) {
      const Values before = cells;
      for (Index n = 0; n < kRows * kColumns; ++n) {
        double sum = 0;
        double count = 0;
        for (Index k = 0; k < 9 && std::isnan(before[n]); ++k) {
          const Index row = n / kColumns + k / 3 - 1;
          if (row < 0 || row == kRows) continue;
          const double own = before[row * kColumns + (n + k % 3 - 1 + kColumns) % kColumns];
          sum += std::isnan(own) ? 0 : own;
          count += std::isnan(own) ? 0 : 1;
        }
        if (count > 0) cells[n] = sum / count;
      }
    }
    EXPECT_TRUE(same_values(values("fill(f, 2)"), cells, 1e-12));
  }
}

}  // namespace
}  // namespace sounder::test
