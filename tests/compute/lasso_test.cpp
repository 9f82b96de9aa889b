#include "core/lang/arithmetic.h"
#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

/// A polygon that crosses itself, in a square of side `size`. With `snapped`, its vertices lie on
/// a coarse lattice, which gives level edges, repeated vertices and edges along tile borders.
std::vector<Point> random_polygon(std::mt19937& random, double corner, double size, bool snapped) {
  std::uniform_real_distribution<double> unit;
  const auto coordinate = [&] {
    return corner + size * (snapped ? std::floor(unit(random) * 9) / 8 : unit(random));
  };
  std::vector<Point> polygon(3 + random() % (random() % 3 == 0 ? 90 : 6));
  for (Point& vertex : polygon) vertex = {coordinate(), coordinate()};
  return polygon;
}

TEST_P(BackendTest, LassoEqualsTheEvenOddRuleEvenOnItsEdges) {
  std::mt19937 random(5);
  const auto check = [&]<class T>(T, double corner, double size, bool snapped) {
    const std::vector<Point> polygon = random_polygon(random, corner, size, snapped);
    auto x = random_values<T>(6000, random(), corner - size / 8, corner + size * 1.125);
    auto y = random_values<T>(6000, random(), corner - size / 8, corner + size * 1.125);
    for (int n = 0; n < 6000; ++n) {
      const std::size_t v = random() % polygon.size();
      const Point& next = polygon[(v + 1) % polygon.size()];
      const double along = static_cast<double>(random() % 65) / 64;
      x.push_back(std::lerp(polygon[v].x, next.x, along));
      y.push_back(std::lerp(polygon[v].y, next.y, along));
      if (n % 3 == 0) x.back() = std::nextafter(x.back(), T(n % 2 == 0 ? INFINITY : -INFINITY));
    }
    std::vector<double> expected;
    for (std::size_t i = 0; i < x.size(); ++i)
      expected.push_back(reference_inside(polygon, x[i], y[i]));
    EXPECT_TRUE(same_values(
        evaluate(inside(load(line_field("x", x)), load(line_field("y", y)), polygon)), expected))
        << "corner " << corner << ", size " << size << ", " << sizeof(T) << " bytes";
  };
  for (int trial = 0; trial < 16; ++trial) {
    // The last sizes leave a float just a few distinct values across the polygon.
    for (const auto& [corner, size] :
         {std::pair(-1.0, 2.0), {34.0, 0.01}, {35.0, 3e-4}, {1e6, 0.5}}) {
      check(float{}, corner, size, trial % 2 == 0);
      check(double{}, corner, size, trial % 2 == 0);
    }
  }
}

TEST_P(BackendTest, FiltersThatHoldLassosKeepJustTheirCells) {
  std::mt19937 random(6);
  const std::vector<Point> first = random_polygon(random, 0.1, 0.5, false);
  const std::vector<Point> second = random_polygon(random, 0.4, 0.5, false);
  // More than one turn of the largest GPU, and no whole number of warps.
  const auto xs = random_values<float>(1'200'011, 1, 0, 1);
  const auto ys = random_values<float>(1'200'011, 2, 0, 1);
  const Expr x = load(line_field("x", xs));
  const Expr y = load(line_field("y", ys));
  const Expr a = inside(x, y, first);
  const Expr b = inside(x, y, second);
  const auto check = [&](const Expr& filter, const std::function<bool(bool, bool, float)>& keeps) {
    std::vector<float> kept = xs;
    for (std::size_t i = 0; i < xs.size(); ++i) {
      if (!keeps(reference_inside(first, xs[i], ys[i]), reference_inside(second, xs[i], ys[i]),
                 ys[i]))
        kept[i] = NAN;
    }
    const BinAxis bins{{0, 1}, 999};
    const auto counts = compute(Request::bins(cells_of({x}, {}, filter), x, bins))
                            .buffer->to_vector<std::uint64_t>();
    EXPECT_TRUE(
        same_values({counts.begin(), counts.end()}, reference_bins(kept, bins, kept, {{0, 1}, 1})));
  };
  const Expr low = is_less(y, constant(0.25));
  check(a, [](bool in_a, bool, float) { return in_a; });
  check(unary(Op::logical_not, a), [](bool in_a, bool, float) { return !in_a; });
  check(both(a, unary(Op::logical_not, unary(Op::is_true, b))),
        [](bool in_a, bool in_b, float) { return in_a && !in_b; });
  check(operation(Op::logical_or, {b, low}),
        [](bool, bool in_b, float own) { return in_b || own < 0.25F; });
  check(operation(Op::logical_or, {a, b}),
        [](bool in_a, bool in_b, float) { return in_a || in_b; });
  check(both(low, b), [](bool, bool in_b, float own) { return in_b && own < 0.25F; });
  check(is_equal(a + b, constant(1)), [](bool in_a, bool in_b, float) { return in_a != in_b; });
  check(unary(Op::logical_not, unary(Op::is_missing, only_where(a, x))),
        [](bool in_a, bool, float) { return in_a; });
}

TEST_P(BackendTest, LassoWithoutAreaHoldsNothing) {
  const Expr x = load(line_field<float>("x", {0, 1, 2, NAN}));
  for (const std::vector<Point>& polygon : std::vector<std::vector<Point>>{
           {}, {{1, 1}}, {{0, 0}, {2, 2}}, {{0, 1}, {2, 1}, {1, 1}}, {{1, 0}, {1, 2}, {1, 1}}}) {
    EXPECT_TRUE(same_values(evaluate(inside(x, x, polygon)), {0, 0, 0, 0}));
  }
}

TEST_P(BackendTest, LassoBeyondTheRangeOfAFloatStillHoldsItsCells) {
  const Expr x = load(line_field<float>("x", {0, -7, 2, NAN}));
  const std::vector<Point> square{{-1, -1e100}, {1e100, -1e100}, {1e100, 1e100}, {-1, 1e100}};
  EXPECT_TRUE(same_values(evaluate(inside(x, x, square)), {1, 0, 1, 0}));
}

}  // namespace
}  // namespace sounder::test
