#include "core/change/ranking.h"
#include "tests/compute/backend_test.h"
#include "tests/support/change_reference.h"

namespace sounder::test {
namespace {

using change::Direction;
using change::Finding;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Shape = std::array<int, 3>;

/// Whole numbers of eighths, so that ties are frequent and the references exact. Some are negative
/// or missing, and patches of them drop or rise from some frame on.
struct Cube {
  Cube(Shape own, unsigned seed) : shape(own), values(Index{own[0]} * own[1] * own[2]) {
    std::mt19937 random(seed);
    const auto below = [&](int n) { return static_cast<int>(random() % n); };
    const int noise = std::array{1, 3, 9, 50}.at(below(4));
    const int holes = std::array{0, 3, 30}.at(below(3));
    const int lowest = 20 - noise / 2;
    for (double& value : values) value = below(100) < holes ? NAN : lowest + below(noise);
    for (int patch = 0; patch < 2 + shape[1] * shape[2] / 60; ++patch) {
      const Shape from{below(shape[0]), below(shape[1]), below(shape[2])};
      const Shape to{shape[0], std::min(shape[1], from[1] + 1 + below(9)),
                     std::min(shape[2], from[2] + 1 + below(9))};
      const int jump = below(37) - 22;
      for (int t = from[0]; t < to[0]; ++t) {
        for (int y = from[1]; y < to[1]; ++y) {
          for (int x = from[2]; x < to[2]; ++x) values[offset({t, y, x})] += jump;
        }
      }
    }
    for (double& value : values) value /= 8;
  }

  Index offset(Shape at) const { return (Index{at[0]} * shape[1] + at[1]) * shape[2] + at[2]; }
  double operator()(int t, int y, int x) const { return values[offset({t, y, x})]; }

  change::Series series(bool single = true) const {
    const FieldInfo info{"v",
                         {{make_axis("t", shape[0], Role::time), make_axis("y", shape[1], Role::y),
                           make_axis("x", shape[2], Role::x)}}};
    return {"v", load(single ? memory_field(info, std::vector<float>(values.begin(), values.end()))
                             : memory_field(info, values))};
  }

  Shape shape;
  std::vector<double> values;
};

struct Found {
  change::Plan plan;
  std::vector<Finding> findings;

  /// On the axes t, y and x, whatever their order.
  std::vector<Corners> corners() const {
    std::vector<Corners> all(findings.size());
    Box box;
    for (std::size_t i = 0; i < all.size(); ++i) {
      plan.space.locate(findings[i], box);
      int d = 0;
      for (const char* axis : {"t", "y", "x"}) {
        const Range range = box[*plan.space.grid.position(axis)];
        all[i][d++] = static_cast<int>(range.begin);
        all[i][d++] = static_cast<int>(range.end() - 1);
      }
    }
    return all;
  }
};

template <class Rule>
Found search(Engine& engine, const change::Series& series, const Rule& rule) {
  return engine.run<Found>([&](Session& session) -> Task<Found> {
    Found found;
    Task<change::Plan> planning = make_plan(session, series, rule);
    found.plan = co_await planning;
    const change::Sink keep = [&](std::span<const Finding> more) {
      found.findings.insert(found.findings.end(), more.begin(), more.end());
    };
    co_await run(session, found.plan, keep);
    co_return found;
  });
}

/// The same regions as brute force, with the same numbers, in the stated order. Gives their count.
std::size_t expect_regions(Engine& engine, Shape shape, int height, int width, unsigned seed) {
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << height << " by " << width);
  const Cube cube(shape, seed);
  const int percent = std::array{0, 5, 10, 25, 40}.at(seed % 5);
  const bool increase = seed % 3 == 0;
  std::vector<Corners> expected = reference_regions(cube, shape, height, width, percent, increase);
  std::sort(expected.begin(), expected.end(), [](const Corners& a, const Corners& b) {
    const auto key = [](const Corners& c) {
      return std::array{c[2] / 256, c[4] / 256, c[0], c[2], c[4], c[1], c[3], c[5]};
    };
    return key(a) < key(b);
  });
  const change::RegionRule rule{increase ? Direction::increase : Direction::decrease,
                                percent / 100.0, height, width};
  const Found found = search(engine, cube.series(seed % 2 == 0), rule);
  EXPECT_EQ(found.corners(), expected);
  for (std::size_t i = 0; i < expected.size() && !testing::Test::HasFailure(); ++i) {
    const auto [before, after] = reference_sums(cube, expected[i]);
    EXPECT_EQ(found.findings[i].change, after - before);
    EXPECT_EQ(found.findings[i].score,
              std::abs(after - before) / (before * (expected[i][1] - expected[i][0])));
  }
  return expected.size();
}

TEST_P(BackendTest, RegionsOfRandomCubesAreThoseOfBruteForce) {
  std::mt19937 random(1);
  const auto up_to = [&](int n) { return 1 + static_cast<int>(random() % n); };
  std::size_t total = 0;
  for (unsigned seed = 0; seed < 150 && !HasFailure(); ++seed) {
    const Shape shape{1 + up_to(6), up_to(14), 2 + up_to(18)};
    const int height = up_to(8);
    total += expect_regions(engine(), shape, height, up_to(12), seed);
  }
  EXPECT_GT(total, 2000U);
}

TEST_P(BackendTest, RegionsAcrossTileBordersAreThoseOfBruteForce) {
  for (unsigned seed = 1; seed < 5; ++seed) {
    EXPECT_GT(expect_regions(engine(), {4, 530, 6}, 7, 4, seed), 20U);
    EXPECT_GT(expect_regions(engine(), {3, 3, 2700}, 2, 9, seed + 10), 20U);
  }
  EXPECT_GT(expect_regions(engine(), {3, 262, 265}, 3, 4, 7), 20U);
  EXPECT_GT(expect_regions(engine(), {3, 2, 560}, 2, 50, 21), 20U);
  EXPECT_GT(expect_regions(engine(), {3, 300, 2}, 50, 2, 26), 20U);
  EXPECT_GT(expect_regions(engine(), {2, 1, 700}, 1, 300, 31), 0U);
}

TEST_P(BackendTest, RegionsKeepTheFilesIndicesInAnyOrderOfAxesAndWithinCuts) {
  const Cube cube({6, 12, 15}, 3);
  const auto within = [&](int t, int y, int x) { return cube(t + 1, y + 2, x + 3); };
  std::vector<Corners> expected = reference_regions(within, {4, 9, 10}, 3, 4, 10, false);
  for (Corners& box : expected) {
    for (int d = 0; d < 6; ++d) box[d] += 1 + d / 2;
  }
  change::Series series = cube.series();
  const auto& axes = series.value->grid.axes;
  series.value = view(series.value, {{axes[2], axes[0], axes[1]}}, {});
  series.cuts = {{"t", {1, 4}}, {"y", {2, 9}}, {"x", {3, 10}}};
  const change::RegionRule rule{Direction::decrease, 0.1, 3, 4};
  EXPECT_THAT(search(engine(), series, rule).corners(),
              testing::UnorderedElementsAreArray(expected));

  std::vector<double> counts(15 * 12, NAN);
  for (int x = 3; x < 13; ++x) {
    for (int y = 2; y < 11; ++y) {
      counts[x * 12 + y] = std::count_if(expected.begin(), expected.end(), [&](const Corners& box) {
        return holds(box, {box[0], box[1], y, y, x, x});
      });
    }
  }
  EXPECT_TRUE(same_values(evaluate(load(coverage_field(series, rule, "c"))), counts));
}

TEST_P(BackendTest, TheRankingPutsLargeChangesFirstAndKnowsDistinctRegions) {
  const change::Series series = Cube({5, 30, 30}, 4).series();
  const change::RegionRule rule{Direction::decrease, 0.1, 5, 5};
  const auto ranked = engine().run<change::RankingPtr>(
      [&](Session& session) { return ranking(session, series, rule); });
  const Found all = search(engine(), series, rule);
  ASSERT_EQ(ranked->rows.size(), all.findings.size());
  change::Largest largest(7);
  for (const Finding& finding : all.findings) largest.add({&finding, 1});
  const std::vector<Finding> top = std::move(largest).finish();
  ASSERT_EQ(top.size(), 7U);
  for (std::size_t i = 0; i < top.size(); ++i) EXPECT_EQ(top[i].first, ranked->rows[i].first);

  const std::vector<Corners> boxes = Found{ranked->plan, ranked->rows}.corners();
  std::vector<std::uint32_t> distinct;
  for (std::uint32_t row = 0; row < boxes.size(); ++row) {
    EXPECT_LE(ranked->rows[row > 0 ? row - 1 : 0].change, ranked->rows[row].change);
    const auto overlaps = [&, a = boxes[row]](std::uint32_t other) {
      const Corners& b = boxes[other];
      return a[0] < b[1] && b[0] < a[1] && a[2] <= b[3] && b[2] <= a[3] && a[4] <= b[5] &&
             b[4] <= a[5];
    };
    if (std::none_of(distinct.begin(), distinct.end(), overlaps)) distinct.push_back(row);
  }
  EXPECT_EQ(ranked->distinct, distinct);
}

/// The same paths as brute force, in the stated order, and the same coverage. Gives their count.
std::size_t expect_paths(const Cube& cube, int along, const Found& found, int sign, int percent,
                         const std::vector<double>& coverage) {
  const std::vector<Corners> corners = found.corners();
  std::vector<double> counts(cube.values.size());
  Shape starts = cube.shape;
  starts.at(along) = 1;
  std::size_t next = 0;
  for (int line = 0; line < starts[0] * starts[1] * starts[2]; ++line) {
    Shape at{line / starts[2] / starts[1], line / starts[2] % starts[1], line % starts[2]};
    std::vector<double> samples(cube.shape.at(along));
    for (double& sample : samples) sample = cube.values[cube.offset(at)], ++at.at(along);
    for (const auto& [start, end, sameness] :
         reference_paths(samples, sign, found.plan.step, percent)) {
      Corners box{at[0], at[0], at[1], at[1], at[2], at[2]};
      box.at(2 * along) = start;
      box.at(2 * along + 1) = end;
      EXPECT_EQ(corners.at(next), box);
      EXPECT_NEAR(found.findings[next].score, sameness, 1e-14);
      EXPECT_EQ(found.findings[next++].change, samples[end] - samples[start]);
      if (testing::Test::HasFailure()) return 0;
      for (at.at(along) = start; at.at(along) <= end; ++at.at(along)) ++counts[cube.offset(at)];
    }
  }
  EXPECT_EQ(next, corners.size());
  EXPECT_TRUE(same_values(coverage, counts));
  return next;
}

TEST_P(BackendTest, PathsAlongEachAxisAreThoseOfBruteForce) {
  std::mt19937 random(2);
  const auto up_to = [&](int n) { return 1 + static_cast<int>(random() % n); };
  std::size_t total = 0;
  for (unsigned seed = 0; seed < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const int along = static_cast<int>(seed % 3);
    Shape shape{up_to(7), up_to(7), 2 + up_to(7)};
    shape.at(along) = 1 + up_to(50);
    const Cube cube(shape, seed);
    const int percent = std::array{0, 20, 50, 60, 100}.at(seed % 5);
    const int sign = up_to(2) == 1 ? 1 : -1;
    const change::PathRule rule{std::string(1, "tyx"[along]),
                                sign > 0 ? Direction::increase : Direction::decrease,
                                up_to(8) / 8.0, false, percent / 100.0};
    const change::Series series = cube.series(seed % 2 == 0);
    total += expect_paths(cube, along, search(engine(), series, rule), sign, percent,
                          evaluate(load(coverage_field(series, rule, "c"))));
  }
  EXPECT_GT(total, 2000U);
}

using Paths = std::vector<std::tuple<int, int, double>>;

/// The start, end and sameness of the increases with a sameness of a half or more.
template <class T>
Paths rising_paths(Engine& engine, const std::vector<T>& line, double abrupt) {
  const change::Series series{"v", load(line_field("v", line))};
  const change::PathRule rule{"", Direction::increase, abrupt, false, 0.5};
  const Found found = search(engine, series, rule);
  Paths paths;
  for (const Finding& path : found.findings)
    paths.emplace_back(static_cast<int>(path.first), static_cast<int>(path.last), path.score);
  return paths;
}

TEST_P(BackendTest, HugeValuesLeaveTheOtherPathsOfTheirLineAlone) {
  const auto check = [&]<class T>(T huge) {
    const std::vector<T> line{0, 1, 0, 0, 0, 0, 0, 1, 0.5, 0.5, 0.5, 0, huge, 0, 0, 0, 0x1p60, 0};
    Paths expected{{0, 1, 1}, {5, 7, 0.5}, {10, 12, 0.5}, {14, 16, 0.5}};
    if (std::isinf(huge)) expected.erase(expected.begin() + 2);
    EXPECT_EQ(rising_paths(engine(), line, 0.8), expected) << huge;
  };
  for (const float huge : {1e20F, 9.97e36F, HUGE_VALF}) check(huge);
  for (const double huge : {1e20, 1.7e308}) check(huge);
}

TEST_P(BackendTest, PathsOfLongLinesWithOutliersAreThoseOfBruteForce) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<double> line(1500);
    for (double& value : line) value = static_cast<double>(random() % 17) / 8;
    // A spike near the end, or a shift of the level; and in some a gap.
    const std::size_t end = seed % 2 == 0 ? 1491 : line.size();
    for (std::size_t i = seed % 2 == 0 ? 1490 : 900; i < end; ++i) line[i] += 1e6;
    if (seed >= 4) line[133] = NAN;
    const Paths expected = reference_paths(line, 1, 1, 50);
    const Paths found = rising_paths(engine(), line, 1);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_EQ(std::get<0>(found[i]), std::get<0>(expected[i]));
      EXPECT_EQ(std::get<1>(found[i]), std::get<1>(expected[i]));
      EXPECT_NEAR(std::get<2>(found[i]), std::get<2>(expected[i]), 1e-14);
    }
  }
}

TEST_P(BackendTest, PathsComeInTheSameOrderFromAnyTiles) {
  const Cube cube({9, 7, 11}, 8);
  for (const std::size_t along : {0, 1, 2}) {
    const change::PathRule rule{std::string(1, "tyx"[along]), Direction::decrease, 0.25, false,
                                0.5};
    const Found whole = search(engine(), cube.series(), rule);
    Box starts = whole.plan.space.box;
    starts[along].count = 1;
    Found tiled{whole.plan};
    for (Box tile : split_box(starts, 4)) {
      tile[along] = whole.plan.space.box[along];
      const auto own = engine().run<change::TileResult>(
          [&](Session& session) { return whole.plan.search(session, tile, {}); });
      tiled.findings.insert(tiled.findings.end(), own.findings.begin(), own.findings.end());
    }
    EXPECT_GT(whole.findings.size(), 10U);
    EXPECT_EQ(tiled.corners(), whole.corners());
  }
}

TEST_P(BackendTest, APercentageTakesTheLargestStepsInItsDirection) {
  const auto check = [&]<class T>(T) {
    const std::vector<T> values = random_values<T>(5000, 5, -3, 9);
    std::vector<T> falls;
    for (std::size_t i = 1; i < values.size(); ++i) {
      if (values[i - 1] > values[i]) falls.push_back(values[i - 1] - values[i]);
    }
    std::sort(falls.rbegin(), falls.rend());
    const change::Series series{"v", load(line_field("v", values))};
    for (const int percent : {1, 20, 100}) {
      const change::PathRule rule{"", Direction::decrease, 1.0 * percent, true, 1};
      EXPECT_EQ(search(engine(), series, rule).plan.step,
                falls[(falls.size() * percent + 99) / 100 - 1]);
    }
  };
  check(float{});
  check(double{});
}

TEST_P(BackendTest, SearchesThatCanFindNothingSayWhy) {
  const auto expect_reason = [&](const Cube& cube, const auto& rule, const char* reason) {
    EXPECT_THAT([&] { search(engine(), cube.series(), rule); },
                ThrowsMessage<std::runtime_error>(HasSubstr(reason)));
  };
  Cube cube({3, 4, 5}, 1);
  expect_reason(cube, change::RegionRule{Direction::decrease, 1}, "can never be met");
  expect_reason(cube, change::PathRule{.sameness = 1.5}, "can never be met");
  expect_reason(Cube({1, 4, 5}, 1), change::RegionRule(), "only one frame");
  expect_reason(Cube({1, 4, 5}, 1), change::PathRule(), "only one frame");
  std::fill(cube.values.begin(), cube.values.end(), NAN);
  expect_reason(cube, change::RegionRule(), "every value of v is missing");
  expect_reason(cube, change::PathRule(), "every value of v is missing");
}

}  // namespace
}  // namespace sounder::test
