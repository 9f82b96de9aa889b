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
