#include "core/analysis/bulk.h"

#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

Interval bulk_of(Engine& engine, const std::vector<float>& values) {
  const Expr field = load(line_field("a", values));
  return engine.run<Interval>(
      [&](Session& session) { return bulk_range(session, cells_of({field}, {}), field); });
}

TEST_P(BackendTest, DataWithoutFarTailsIsAllBulk) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal(35, 2);
  std::vector<float> bell(200'000);
  for (float& value : bell) value = normal(random);
  std::vector<float> mostly_dry(10'000, 0);
  mostly_dry[17] = 80;
  for (const std::vector<float>& values :
       {bell, random_values<float>(50'000, 1, -3, 8, 0), mostly_dry, {1, 2, 3, 1000}}) {
    const auto [least, most] = std::ranges::minmax(values);
    EXPECT_EQ(bulk_of(engine(), values), (Interval{least, most}));
  }
}

TEST_P(BackendTest, TheBulkLeavesOutFarTailsHoweverFarTheyAre) {
  for (const float stray : {5.0F, 1e4F, 1e20F, -9.9e36F}) {
    std::vector<float> values = random_values<float>(100'000, 1, 33, 37);
    std::fill_n(values.begin(), 300, stray);
    const Interval bulk = bulk_of(engine(), values);
    // Its core is nearly 33 to 37, and it reaches a quarter of that further towards the strays.
    EXPECT_NEAR(bulk.low, stray < 33 ? 32.05 : 33, 0.1) << stray;
    EXPECT_NEAR(bulk.high, stray < 33 ? 37 : 37.95, 0.1) << stray;
  }
}

}  // namespace
}  // namespace sounder::test
