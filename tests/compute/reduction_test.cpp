#include "core/base/error.h"
#include "core/compute/picture.h"
#include "core/cpu/cpu_backend.h"
#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

void expect_statistics(const Moments& actual, const ReferenceStatistics& expected) {
  EXPECT_EQ(actual.count, expected.count);
  EXPECT_EQ(actual.min(), expected.min);
  EXPECT_EQ(actual.max(), expected.max);
  EXPECT_NEAR(actual.weight, expected.weight, 1e-12 * expected.weight);
  EXPECT_NEAR(actual.mean(), expected.mean, 1e-13 * std::abs(expected.mean));
  EXPECT_NEAR(actual.deviation(), expected.deviation, 1e-10 * expected.deviation);
}

std::vector<double> bins_of(const BufferPtr& buffer) {
  if (buffer->element() == Element::f64) return buffer->to_vector<double>();
  const auto counts = buffer->to_vector<std::uint64_t>();
  return {counts.begin(), counts.end()};
}

TEST_P(BackendTest, MomentsMatchTwoPassSumsAtAnySize) {
  for (const Index size : {1, 3, 511, 513, 4097, 700'001}) {
    const auto values = random_values<float>(size, 1, 34.99, 35.01, size == 1 ? 0 : 0.2);
    const Expr field = load(line_field("a", values));
    expect_statistics(compute(Request::moments(cells_of({field}, {}), field)).moments,
                      reference_statistics(values));
  }
}

TEST_P(BackendTest, MomentsOfDoublesFarFromZeroKeepTheirDigits) {
  const auto values = random_values<double>(50'000, 2, 1e12, 1e12 + 1);
  const auto weights = random_values<double>(50'000, 3, 0, 5);
  const Expr field = load(line_field("a", values));
  const Cells cells = cells_of({field}, {});
  const auto results =
      compute_all({Request::moments(cells, field),
                   Request::moments(cells, field, load(line_field("w", weights)))});
  expect_statistics(results[0].moments, reference_statistics(values));
  expect_statistics(results[1].moments, reference_statistics(values, weights));
}

TEST_P(BackendTest, NoCellsGiveUndefinedMoments) {
  const Expr field = load(line_field("a", std::vector<float>(700, NAN)));
  for (const Scope& scope : {Scope{}, Scope{{"cell", {0, 0}}}}) {
    const Moments moments = compute(Request::moments(cells_of({field}, scope), field)).moments;
    EXPECT_EQ(moments.count, 0U);
    EXPECT_TRUE(same_values({moments.min(), moments.max(), moments.mean(), moments.deviation()},
                            {NAN, NAN, NAN, NAN}));
  }
}

TEST_P(BackendTest, BinsAreHalfOpenButTheLast) {
  const Expr field = load(line_field<float>("a", {-0.1F, 0, 0.99F, 1, 2, 3.5F, 4, 4.01F, NAN}));
  const Result result = compute(Request::bins(cells_of({field}, {}), field, {{0, 4}, 4}));
  EXPECT_TRUE(same_values(bins_of(result.buffer), {2, 1, 1, 2}));
  EXPECT_EQ(result.moments.count, 6U);
}

TEST_P(BackendTest, AValueOnAnEdgeIsInTheBinThatStartsThere) {
  for (const BinAxis& bins : {BinAxis{{0, 2200}, 20},
                              {{-1, 1}, 20},
                              {{-0.3, 0.7}, 10},
                              {{34.1, 35.3}, 1200},
                              {{-273.15, 5e4}, 999},
                              {{-7e-9, -1e-12}, 333}}) {
    const auto check = [&]<class T>(T) {
      // Each bin gets its lower edge, and the value just below its upper one.
      std::vector<T> values;
      for (int k = 0; k < bins.count; ++k) {
        const auto edge = [&](int n) {
          return static_cast<T>(n == bins.count
                                    ? bins.range.high
                                    : bins.range.low + n * (bins.range.span() / bins.count));
        };
        values.insert(values.end(), {edge(k), std::nextafter(edge(k + 1), edge(k))});
      }
      const Expr field = load(line_field("a", values));
      EXPECT_TRUE(
          same_values(bins_of(compute(Request::bins(cells_of({field}, {}), field, bins)).buffer),
                      std::vector<double>(bins.count, 2)))
          << bins.range.low << " in " << sizeof(T) << " bytes";
    };
    check(float{});
    check(double{});
  }
}

TEST_P(BackendTest, BinsFinerThanFloatsKeepTheValuesInOrder) {
  const float next = std::nextafter(34.7F, 35.0F);
  const Expr field = load(line_field<float>("a", {34.7F, 34.7F, next}));
  const auto counts =
      bins_of(compute(Request::bins(cells_of({field}, {}), field, {{34.7, next}, 100})).buffer);
  EXPECT_EQ(counts.front(), 2);
  EXPECT_EQ(counts.back(), 1);
}

TEST_P(BackendTest, BinsMatchAPlainLoopForEveryShapeOfTable) {
  // Skewed, so that single bins take far more than a byte counts.
  auto x = random_values<float>(300'007, 4, 0, 1);
  for (float& value : x) value = std::pow(value, 6.0F);
  auto y = random_values<double>(300'007, 5, -1, 1);
  for (std::size_t i = 0; i < y.size(); ++i) y[i] *= x[i];
  const auto weights = random_values<double>(300'007, 6, -1, 3);
  const Expr fx = load(line_field("x", x));
  const Expr fy = load(line_field("y", y));
  const Expr fw = load(line_field("w", weights));
  const Cells cells = cells_of({fx}, {});
  for (const auto& [columns, rows] : {std::pair(1, 1), {7, 3}, {300, 211}, {4099, 4097}}) {
    const BinAxis x_bins{{0, 0.9}, columns};
    const BinAxis y_bins{{-0.7, 0.8}, rows};
    const auto results = compute_all({Request::bins(cells, fx, x_bins, fy, y_bins),
                                      Request::bins(cells, fx, x_bins, fy, y_bins, fw)});
    EXPECT_TRUE(same_values(bins_of(results[0].buffer), reference_bins(x, x_bins, y, y_bins)));
    EXPECT_TRUE(same_values(bins_of(results[1].buffer),
                            reference_bins(x, x_bins, y, y_bins, weights), 1e-11));
  }
}

TEST_P(BackendTest, FusedRequestsSeeJustTheFilteredCellsUnderAnyMemoryLimit) {
  const auto x = random_values<float>(200'003, 7, 0, 1);
  const auto y = random_values<double>(200'003, 8, 0, 1);
  std::vector<float> kept;
  std::uint64_t active = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    active += y[i] > 0.7 ? 1 : 0;
    kept.push_back(y[i] > 0.7 ? x[i] : NAN);
  }
  const Dataset data = make_dataset({line_field("a", x), line_field("b", y)});
  const Expr a = parse_expression("a", data);
  const Expr b = parse_expression("b", data);
  const Cells cells = cells_of({a}, {}, parse_expression("b > 0.7", data));
  const BinAxis bins{{0, 1}, 50};
  for (const std::size_t limit : {0, 200'000}) {
    limit_memory(limit);
    const auto results =
        compute_all({Request::count(cells), Request::moments(cells, a),
                     Request::bins(cells, a, bins, b, bins), Request::values(cells, a)});
    EXPECT_EQ(results[0].moments.count, active);
    expect_statistics(results[1].moments, reference_statistics(kept));
    EXPECT_TRUE(same_values(bins_of(results[2].buffer), reference_bins(kept, bins, y, bins)));
    const auto values = results[3].buffer->to_vector<float>();
    EXPECT_TRUE(same_values({values.begin(), values.end()}, {kept.begin(), kept.end()}));
    EXPECT_EQ(results[3].moments.count, results[1].moments.count);
  }
}

TEST_P(BackendTest, CountsGoBeyondThirtyTwoBits) {
  // Two short axes span 2^32 + 2^17 + 1 cells without holding them.
  const Expr i =
      load(memory_field({"i", {{make_axis("x", 65537, Role::x)}}}, std::vector<float>(65537, 1)));
  const Expr j = load(index_field(make_axis("y", 65537, Role::y)));
  EXPECT_EQ(compute(Request::count(cells_of({i, j}, {}, i))).moments.count, 65537ULL * 65537);
}

TEST_P(BackendTest, NeighbouringBinsCarryNothingIntoEachOther) {
  // Each of five bins gets more than 16 bits' worth from every processor of the largest GPU.
  constexpr Index kColumns = 1 << 13;
  constexpr Index kRows = 1 << 14;
  const auto values = random_values<float>(kColumns, 9, 0, 1);
  const Expr x = load(line_field("x", values));
  const Cells cells = cells_of({load(index_field(make_axis("y", kRows, Role::y))), x}, {});
  const BinAxis bins{{0, 1}, 5};
  std::vector<double> expected = reference_bins(values, bins, values, {{0, 1}, 1});
  for (double& count : expected) count *= kRows;
  EXPECT_TRUE(same_values(bins_of(compute(Request::bins(cells, x, bins)).buffer), expected));
}

TEST_P(BackendTest, MarginsAndSummariesOfBins) {
  const Expr x = load(line_field<float>("x", {0.5, 0.5, 0.5, 1.5, 2.5, 2.5}));
  const Expr y = load(line_field<float>("y", {0.5, 0.5, 0.5, 1.5, 0.5, 1.5}));
  for (const Expr& weight : {Expr(), constant(1)}) {
    const BufferPtr bins =
        compute(Request::bins(cells_of({x}, {}), x, {{0, 3}, 3}, y, {{0, 2}, 2}, weight)).buffer;
    const Moments summary = engine().run<Moments>([&](Session& session) -> Task<Moments> {
      EXPECT_TRUE(same_values(bins_of(margin(session, bins, 3, true)), {3, 1, 2}));
      EXPECT_TRUE(same_values(bins_of(margin(session, bins, 3, false)), {4, 2}));
      co_return summarize(session, bins);
    });
    EXPECT_TRUE(same_values({summary.min(), summary.max(), summary.sum()}, {1, 3, 6}));
  }
}

TEST(CpuBackend, SumsHaveTheSameDigitsInEveryRun) {
  constexpr Index kCells = 1'000'003;
  const Expr x = load(line_field("x", random_values<float>(kCells, 1, 34, 36)));
  const Expr weight = load(line_field("weight", random_values<double>(kCells, 2, 0, 1e9)));
  const Cells cells = cells_of({x}, {});
  Engine engine({make_cpu_backend});
  const auto sums = [&](Session& session) -> Task<std::vector<double>> {
    const auto of_values = session.ask_once(Request::moments(cells, x, weight));
    const Moments moments = (co_await of_values).moments;
    const auto bins = session.ask_once(Request::bins(cells, x, {{34, 36}, 9}, nullptr, {}, weight));
    std::vector<double> all = (co_await bins).buffer->to_vector<double>();
    all.insert(all.end(), {moments.weight, moments.mean(), moments.deviation()});
    co_return all;
  };
  const auto first = engine.run<std::vector<double>>(sums);
  for (int run = 0; run < 20; ++run) ASSERT_EQ(engine.run<std::vector<double>>(sums), first);
}

TEST(Request, RefusesMoreBinsThanTheLimit) {
  const Expr x = constant(1);
  EXPECT_THAT(
      [&] {
        Request::bins({}, x, {{}, 16385}, x, {{}, 16384});
      },
      testing::ThrowsMessage<UsageError>(testing::HasSubstr("2^28")));
}

}  // namespace
}  // namespace sounder::test
