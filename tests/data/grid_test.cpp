#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "core/kernel/addressing.h"
#include "tests/support/fields.h"

namespace sounder::test {
namespace {

TEST(Grid, JoinsWhereOneLacksAnAxisButNotWhereTheyRival) {
  const AxisPtr time = make_axis("time", 2, Role::time);
  const AxisPtr z = make_axis("z", 3, Role::z);
  const AxisPtr x = make_axis("x", 5, Role::x);
  EXPECT_EQ(join({{z, x}}, {{time, x}})->describe(), "time 2 × z 3 × x 5");
  EXPECT_EQ(join({{time, x}}, {{z, x}})->describe(), "time 2 × z 3 × x 5");
  EXPECT_EQ(join({{x}}, {{x, z}})->describe(), "x 5 × z 3");
  EXPECT_FALSE(join({{z, x}}, {{z, make_axis("x_u", 5, Role::x)}}));
  EXPECT_FALSE(join({{x}}, {{make_axis("station", 5, Role::other)}}));
}

RC_GTEST_PROP(Grid, SplitBoxesFollowOneAnotherInStoredOrder, ()) {
  Grid grid;
  Box box;
  for (int d = *rc::gen::inRange(0, 5); d > 0; --d) {
    grid.axes.push_back(make_axis(std::to_string(d), 8, Role::other));
    box.push_back({*rc::gen::inRange(0, 3), *rc::gen::inRange(1, 6)});
  }
  std::vector<double> numbers(cell_count(grid.whole()));
  std::iota(numbers.begin(), numbers.end(), 0);
  const FieldPtr field = memory_field({"n", grid}, numbers);
  const Index limit = *rc::gen::inRange(1, 50);
  std::vector<double> pieced;
  for (const Box& piece : split_box(box, limit)) {
    RC_ASSERT(cell_count(piece) <= limit);
    for (const double value : read_values(*field, piece)) pieced.push_back(value);
  }
  RC_ASSERT(pieced == read_values(*field, box));
}

RC_GTEST_PROP(Divisor, EqualsDivision, (std::uint32_t a, std::uint32_t b)) {
  constexpr std::uint32_t kLargest = 0x7fffffff;
  const std::uint32_t by = std::max(1U, b & kLargest);
  for (const std::uint32_t n : {a & kLargest, kLargest, by, by - 1, kLargest / by * by}) {
    RC_ASSERT(kernel::make_divisor(by).divide(n) == n / by);
  }
}

}  // namespace
}  // namespace sounder::test
