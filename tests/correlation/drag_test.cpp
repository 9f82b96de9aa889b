// Long random drags, in which every frame's sums are compared with plain loops.

#include <numeric>

#include "core/analysis/correlation/cross_products.h"
#include "core/compute/drag/sorted_copy.h"
#include "core/lang/arithmetic.h"
#include "core/lang/longitudes.h"
#include "core/lang/outline.h"
#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

constexpr Index kDragLevels = 7;
/// The cells are just enough to be indexed, and fill no whole number of bundles.
constexpr Index kDragColumns = 40'009;
constexpr Index kDragCells = kDragLevels * kDragColumns;

/// A brush of any shape on a plane whose axes run over `across` and `up`.
struct TestBrush {
  enum class Shape { lasso, box, ellipse, range };

  Shape shape;
  /// For all but a lasso, two corners.
  std::vector<Point> points;

  Expr condition(const Expr& x, const Expr& y) const {
    const Point a = points[0];
    const Point b = points[1];
    if (shape == Shape::lasso) return inside(x, y, points);
    if (shape == Shape::ellipse) return in_ellipse(x, y, a, b);
    return both(in_range(x, a.x, b.x), shape == Shape::box ? in_range(y, a.y, b.y) : nullptr);
  }

  template <class T>
  bool holds(T x, T y) const {
    if (shape == Shape::lasso) return reference_inside(points, x, y);
    const Point a = points[0];
    const Point b = points[1];
    const auto between = [](T value, T p, T q) {
      return std::min(p, q) <= value && value <= std::max(p, q);
    };
    const auto square = [](T value, double p, double q) {
      const T offset = (value - static_cast<T>((p + q) / 2)) / static_cast<T>((q - p) / 2);
      return offset * offset;
    };
    if (shape == Shape::ellipse) return square(x, a.x, b.x) + square(y, a.y, b.y) <= 1;
    return between(x, a.x, b.x) && (shape == Shape::range || between(y, a.y, b.y));
  }
};

/// Salinity and temperature in a dense ridge and a thin cloud, with land, holes and ties.
template <class T>
struct Ocean {
  Grid grid{{make_axis("level", kDragLevels, Role::z), make_axis("column", kDragColumns, Role::x)}};
  std::vector<T> xs = random_values<T>(kDragCells, 1, 0, 1, 0.03);
  std::vector<T> ys = random_values<T>(kDragCells, 2, 0, 1, 0.03);
  std::vector<float> zs = random_values<float>(kDragCells, 3, -2, 5, 0.2);
  std::vector<double> areas = random_values<double>(kDragColumns, 4, 0, 1, 0.01);
  Expr x, y, z, area;

  Ocean() {
    for (Index i = 0; i < kDragCells; ++i) {
      if (i % 3 == 0) ys[i] = xs[i] + ys[i] / 20;
      if (i % 11 == 0) xs[i] = std::round(xs[i] * 64) / 64;
      if (i % kDragColumns < 5000) xs[i] = ys[i] = NAN;
      zs[i] += static_cast<float>(3 * ys[i]);
      xs[i] = 34 + 2 * xs[i];
      ys[i] *= 30;
    }
    for (double& own : areas) own = std::pow(1e10, own);
    x = load(memory_field({"x", grid}, xs));
    y = load(memory_field({"y", grid}, ys));
    z = load(memory_field({"z", grid}, zs));
    area = load(memory_field({"area", {{grid.axes[1]}}}, areas));
  }
};

class DragTest : public BackendTest {
 protected:
  /// Checks every kind of sum over `filter`, which holds at the cells that `keeps`.
  template <class T>
  void check_sums(const Ocean<T>& ocean, const Expr& filter,
                  const std::function<bool(Index)>& keeps) {
    std::vector<T> xs;
    std::vector<T> ys;
    std::vector<float> zs;
    std::vector<double> weights;
    for (Index i = 0; i < kDragCells; ++i) {
      if (!keeps(i)) continue;
      xs.push_back(ocean.xs[i]);
      ys.push_back(ocean.ys[i]);
      zs.push_back(ocean.zs[i]);
      weights.push_back(ocean.areas[i % kDragColumns]);
    }
    const Cells cells = cells_of({ocean.x}, {}, filter);
    const BinAxis across{{34.1, 35.9}, 90};
    const BinAxis up{{1, 29}, 70};
    const BinAxis of_z{{-1, 7}, 13};
    const std::vector<Result> results = compute_all(
        {Request::count(cells), Request::moments(cells, ocean.x),
         Request::moments(cells, ocean.z, ocean.area),
         Request::bins(cells, ocean.x, across, ocean.y, up), Request::bins(cells, ocean.z, of_z),
         Request::bins(cells, ocean.x, across, ocean.y, up, ocean.area),
         Request::bins(cells, ocean.z, of_z, nullptr, {}, ocean.area)});
    EXPECT_EQ(results[0].moments.count, xs.size());
    check_moments(results[1].moments, reference_statistics(xs));
    check_moments(results[2].moments, reference_statistics(zs, weights));
    check_bins(results[3], reference_bins(xs, across, ys, up));
    const BinAxis whole{{-1e9, 1e9}, 1};
    check_bins(results[4], reference_bins(zs, of_z, zs, whole));
    check_bins(results[5], reference_bins(xs, across, ys, up, weights));
    check_bins(results[6], reference_bins(zs, of_z, zs, whole, weights));

    const Sample sample{cells, {ocean.y, ocean.z}, ocean.area};
    const CrossProducts sums = engine().run<CrossProducts>(
        [&](Session& session) { return cross_products(session, sample); });
    check_pair(sums.at(0, 1), ys, zs, weights);
    engine().wait_for_background();
  }

  /// Brushes of every shape are drawn, combined with the earlier ones, dragged and undone.
  template <class T>
  void drag_at_random(unsigned seed, int gestures) {
    enum class Join { replace, add, subtract, intersect };
    const Ocean<T> ocean;
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> unit;
    Expr earlier;
    std::vector<bool> held(kDragCells);
    for (int gesture = 0; gesture < gestures; ++gesture) {
      TestBrush brush{static_cast<TestBrush::Shape>((gesture + gesture / 4) % 4)};
      brush.points.resize(brush.shape == TestBrush::Shape::lasso ? 4 + random() % 3 : 2);
      for (Point& point : brush.points) point = {34.4 + 1.2 * unit(random), 6 + 18 * unit(random)};
      const auto join = static_cast<Join>(gesture % 4);
      const auto keeps = [&](Index i) {
        const bool in = brush.holds(ocean.xs[i], ocean.ys[i]);
        if (join == Join::add) return held[i] || in;
        return join == Join::replace ? in : held[i] && in == (join == Join::intersect);
      };
      Expr filter;
      std::vector<TestBrush> history;
      for (int frame = 0; frame < 12; ++frame) {
        history.push_back(brush);
        const Point by{0.01 * (unit(random) - 0.5), 0.15 * (unit(random) - 0.5)};
        for (Point& point : brush.points) point = {point.x + by.x, point.y + by.y};
        // Edges that fall on tied values; a jump; and an undo.
        if (frame == 4) brush.points[0].x = std::round(brush.points[0].x * 32) / 32;
        if (frame == 6) brush.points[1] = {34 + 2 * unit(random), 30 * unit(random)};
        if (frame == 9) brush = history[7];
        const Expr own = brush.condition(ocean.x, ocean.y);
        if (join == Join::replace) filter = own;
        if (join == Join::add) filter = operation(Op::logical_or, {earlier, own});
        if (join == Join::intersect) filter = both(earlier, own);
        if (join == Join::subtract)
          filter = both(earlier, unary(Op::logical_not, unary(Op::is_true, own)));
        SCOPED_TRACE(testing::Message() << "gesture " << gesture << ", frame " << frame);
        check_sums(ocean, filter, keeps);
        if (HasFailure()) return;
      }
      for (Index i = 0; i < kDragCells; ++i) held[i] = keeps(i);
      earlier = filter;
    }
  }

  std::uint64_t indexed_results() { return engine().status().indexed_results; }

 private:
  static void check_moments(const Moments& actual, const ReferenceStatistics& expected) {
    ASSERT_EQ(actual.count, expected.count);
    if (expected.count == 0) return;
    EXPECT_EQ(actual.min(), expected.min);
    EXPECT_EQ(actual.max(), expected.max);
    EXPECT_TRUE(same_values({actual.weight, actual.mean(), actual.deviation()},
                            {expected.weight, expected.mean, expected.deviation}, 1e-11));
  }

  static void check_bins(const Result& actual, const std::vector<double>& expected) {
    if (actual.buffer->element() == Element::f64) {
      const auto sums = actual.buffer->to_vector<double>();
      EXPECT_TRUE(same_values(sums, expected, 1e-13));
      EXPECT_EQ(std::ranges::count(sums, 0), std::ranges::count(expected, 0));
      return;
    }
    const auto counts = actual.buffer->to_vector<std::uint64_t>();
    EXPECT_TRUE(same_values({counts.begin(), counts.end()}, expected));
    EXPECT_EQ(actual.moments.count, std::reduce(counts.begin(), counts.end()));
  }

  template <class T>
  static void check_pair(const PairSums& actual, std::vector<T> a, std::vector<float> b,
                         const std::vector<double>& weights) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (std::isnan(a[i] + b[i])) a[i] = b[i] = NAN;
    }
    const ReferenceStatistics of_a = reference_statistics(a, weights);
    const ReferenceStatistics of_b = reference_statistics(b, weights);
    ASSERT_EQ(actual.count, of_a.count);
    if (of_a.count < 3) return;
    long double cross = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      const double term = weights[i] * (a[i] - of_a.mean) * (b[i] - of_b.mean);
      if (!std::isnan(term)) cross += term;
    }
    EXPECT_NEAR(actual.correlation(), cross / of_a.weight / of_a.deviation / of_b.deviation, 1e-9);
  }
};

TEST_P(DragTest, SumsOfFloatsEqualPlainLoopsInEveryFrame) {
  drag_at_random<float>(1, 8);
  EXPECT_GT(indexed_results(), 8 * 8 * 5);
}

TEST_P(DragTest, SumsOfDoublesEqualPlainLoopsOverSeveralBlocks) {
  limit_memory(15 << 20);
  drag_at_random<double>(2, 4);
  EXPECT_GT(indexed_results(), 0);
}

TEST_P(DragTest, FullPassesServeWhereTheIndexDoesNotFit) {
  if (GetParam() == "cuda") GTEST_SKIP() << "the limit is on host memory";
  limit_memory(5 << 20);
  drag_at_random<float>(3, 1);
  EXPECT_EQ(indexed_results(), 0);
}

TEST_P(DragTest, ALongDragLeavesNoTraceInTheSums) {
  const Ocean<float> ocean;
  const auto sums_at = [&](double turn) {
    const Point middle{35 + 0.5 * std::cos(turn), 15 + 8 * std::sin(turn)};
    const Expr brush = in_ellipse(ocean.x, ocean.y, {middle.x - 0.2, middle.y - 3},
                                  {middle.x + 0.2, middle.y + 3});
    const Cells cells = cells_of({ocean.x}, {}, brush);
    const auto sums =
        engine().run<std::vector<double>>([&](Session& session) -> Task<std::vector<double>> {
          const auto of_z = session.ask_once(Request::moments(cells, ocean.z, ocean.area));
          const auto bins = session.ask_once(
              Request::bins(cells, ocean.x, {{34, 36}, 50}, ocean.y, {{0, 30}, 50}, ocean.area));
          std::vector<double> all = (co_await bins).buffer->to_vector<double>();
          const Moments moments = (co_await of_z).moments;
          all.insert(all.end(), {moments.weight, moments.mean(), moments.deviation()});
          co_return all;
        });
    engine().wait_for_background();
    return sums;
  };
  for (const double turn : {-0.04, -0.02}) sums_at(turn);
  const std::vector<double> first = sums_at(0);
  constexpr int kFrames = 2000;
  for (int frame = 1; frame < kFrames; ++frame) sums_at(8 * M_PI * frame / kFrames);
  EXPECT_TRUE(same_values(sums_at(0), first));
  EXPECT_EQ(indexed_results(), 2 * (kFrames + 1));
}

TEST_P(DragTest, ABrushOnAMapIsFollowedAcrossTheSeam) {
  const auto longitudes = random_values<float>(kDragCells, 5, -180, 180);
  const auto latitudes = random_values<float>(kDragCells, 6, -90, 90);
  const Expr longitude = load(line_field("longitude", longitudes));
  const Expr latitude = load(line_field("latitude", latitudes));
  constexpr int kFrames = 40;
  for (int frame = 0; frame < kFrames; ++frame) {
    const float west = 120 + 2.1F * static_cast<float>(frame);
    const std::vector<Point> ring{{west, -20}, {west + 50, -30}, {west + 30, 25}, {west, 10}};
    std::uint64_t expected = 0;
    for (Index i = 0; i < kDragCells; ++i) {
      const float turned = longitudes[i] - std::floor((longitudes[i] - west) / 360) * 360;
      expected += reference_inside(ring, turned, latitudes[i]) ? 1 : 0;
    }
    const Expr brush = inside(wrapped(longitude, west), latitude, ring);
    ASSERT_EQ(compute(Request::count(cells_of({}, {}, brush))).moments.count, expected);
    engine().wait_for_background();
  }
  EXPECT_EQ(indexed_results(), kFrames - 2);
}

TEST_P(DragTest, AVariableThatBecomesConstantHasNoCorrelation) {
  const Ocean<float> ocean;
  const Expr capped = least(ocean.y, constant(20.1));
  for (int frame = 0; frame < 60; ++frame) {
    const double bottom = 15.05 + 0.1 * frame;
    const Expr brush = both(in_range(ocean.x, 34.5, 35), in_range(ocean.y, bottom, bottom + 5));
    const Sample sample{cells_of({ocean.x}, {}, brush), {capped, ocean.z}};
    const CrossProducts sums = engine().run<CrossProducts>(
        [&](Session& session) { return cross_products(session, sample); });
    EXPECT_EQ(std::isnan(sums.at(0, 1).correlation()), bottom > 20.1) << bottom;
    engine().wait_for_background();
  }
  EXPECT_GT(indexed_results(), 50);
}

TEST_P(DragTest, AFullPassServesAJumpAndTheIndexCatchesUp) {
  const auto values = random_values<float>(1 << 21, 7, 0, 1);
  const Expr x = load(line_field("x", values));
  std::vector<std::uint64_t> indexed;
  for (const float left : {0.1F, 0.11F, 0.12F, 0.6F, 0.61F, 0.62F}) {
    const float right = left + 0.3F;
    const auto holds = [&](float value) { return value >= left && value <= right; };
    EXPECT_EQ(compute(Request::count(cells_of({}, {}, in_range(x, left, right)))).moments.count,
              std::ranges::count_if(values, holds));
    engine().wait_for_background();
    indexed.push_back(indexed_results());
  }
  EXPECT_THAT(indexed, testing::ElementsAre(0, 0, 1, 1, 1, 2));
}

TEST_P(DragTest, FewBundlesTouchAnOutlineHoweverSkewedTheValues) {
  auto xs = random_values<float>(1 << 22, 8, 0, 1);
  for (float& value : xs) value = 35 + value * value * value;
  const Expr x = load(line_field("x", xs));
  const Expr y = load(line_field("y", random_values<float>(1 << 22, 9, 2, 3)));
  const Outline ring = brush_outline(in_ellipse(x, y, {35.01, 2.3}, {35.3, 2.7})).value();
  const double share = engine().run<double>([&](Session& session) -> Task<double> {
    const Cells cells = cells_of({x}, {});
    const std::vector<FieldPtr> fields{x->field, y->field};
    const auto index = co_await PlaneIndex::of(session, cells, x, y, fields);
    const auto sides = index->sides_of(session.backend(), ring)->to_vector<kernel::Side>();
    const auto touching =
        std::count(sides.begin(), sides.begin() + index->bundle_count(), kernel::Side::boundary);
    co_return static_cast<double>(touching) / index->bundle_count();
  });
  EXPECT_GT(share, 0.001);
  EXPECT_LT(share, 0.03);
}

TEST_P(DragTest, FieldsGetSortedCopiesWhereThereIsRoom) {
  const Ocean<float> ocean;
  const auto copied = [&] {
    Expr brush;
    for (const double left : {34.1, 34.11, 34.12}) {
      brush = in_ellipse(ocean.x, ocean.y, {left, 5}, {35, 20});
      compute(Request::moments(cells_of({ocean.x}, {}, brush), ocean.z, ocean.area));
      engine().wait_for_background();
    }
    return engine().run<std::string>([&](Session& session) -> Task<std::string> {
      const Outline plane = brush_outline(brush).value();
      const Cells cells = cells_of({ocean.x}, {});
      const std::vector<FieldPtr> fields{ocean.x->field, ocean.y->field, ocean.z->field,
                                         ocean.area->field};
      const auto index = co_await PlaneIndex::of(session, cells, plane.x, plane.y, fields);
      std::string names;
      for (const FieldPtr& field : fields) {
        if (find_sorted_copy(session, *index, *field)) names += field->name();
      }
      co_return names;
    });
  };
  EXPECT_EQ(copied(), "xyz");
  if (GetParam() == "cuda") return;  // the limit is on host memory
  // The cache gets half: the fields and the index take 4.9 MB of it, and a copy 1.1 MB.
  limit_memory(13 << 20);
  EXPECT_EQ(copied(), "x");
}

TEST_P(DragTest, SelectionsThatStandStillAreNotIndexed) {
  const Ocean<float> ocean;
  std::vector<Request> counts;
  for (const double left : {34.1, 34.2, 34.3})
    counts.push_back(Request::count(cells_of({}, {}, in_range(ocean.x, left, 35))));
  compute_all(counts);
  engine().wait_for_background();
  compute(Request::count(cells_of({}, {}, in_range(ocean.x, 34.31, 35))));
  engine().wait_for_background();
  EXPECT_EQ(indexed_results(), 0);
}

INSTANTIATE_TEST_SUITE_P(On, DragTest, testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace sounder::test
