
#include "core/compute/correlation_kernels.h"
#include "core/kernel/float_moments.h"
#include "core/kernel/float_products.h"
#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

using kernel::Product;
using kernel::U32;

/// Float variables with holes, and weights that are empty if there are none.
struct Table {
  std::vector<std::vector<float>> variables;
  std::vector<double> weights;

  int count() const { return static_cast<int>(variables.size()); }
  U32 cells() const { return static_cast<U32>(variables[0].size()); }
};

/// Some lie far from 0, some span many powers of ten, and one has only two values, which round
/// alike every time.
Table mixed_table(int count, Index cells, bool weighted, float scale = 1) {
  Table table;
  for (int v = 0; v < count; ++v) {
    auto values = random_values<float>(cells, v + 1, -1, 1, v % 2 == 0 ? 0.1 : 0);
    for (float& value : values) {
      if (v % 4 == 0) value = 35 + 0.01F * value;
      if (v % 4 == 1) value = value < -0.99 ? 0.1F : 1e4F / 3;
      if (v % 4 == 2) value = std::copysign(std::exp(15 * value), value);
      value *= scale;
    }
    table.variables.push_back(std::move(values));
  }
  if (weighted) table.weights = random_values<double>(cells, 99, -1e12, 1e13, 0.1);
  return table;
}

/// Each sum is within 1e-12 of the sum of its terms' sizes, and counts are exact.
void expect_accurate(const Table& table, const std::vector<double>& sums) {
  const int n = table.count();
  const bool weighted = !table.weights.empty();
  const auto sum = [&](Product product, int i, int j) {
    return sums[kernel::product_at(product, n, i, j)];
  };
  for (int pair = 0; pair < n * n; ++pair) {
    const int i = pair / n;
    const int j = pair % n;
    std::array<long double, 4> exact{};
    std::array<long double, 4> sizes{};
    double count = 0;
    for (U32 cell = 0; cell < table.cells(); ++cell) {
      const long double w = weighted ? table.weights[cell] : 1;
      const auto centred = [&](int v) {
        return static_cast<long double>(table.variables[v][cell]) - sum(Product::origin, 0, v);
      };
      const long double x = centred(i);
      const long double y = centred(j);
      if (!(w > 0) || std::isnan(x + y)) continue;
      const std::array terms{w * x * y, w * x, w * x * x, w};
      for (int p = 0; p < 4; ++p) {
        exact.at(p) += terms.at(p);
        sizes.at(p) += std::abs(terms.at(p));
      }
      ++count;
    }
    for (const Product p : {Product::cross, Product::first, Product::second, Product::weight}) {
      if (i > j && (p == Product::cross || p == Product::weight)) continue;
      const auto at = static_cast<std::size_t>(p);
      ASSERT_NEAR(sum(p, i, j), exact.at(at), 1e-12 * sizes.at(at)) << at << ": " << i << ", " << j;
    }
    if (i > j) continue;
    ASSERT_EQ(sum(weighted ? Product::count : Product::weight, i, j), count);
  }
}

kernel::BlockValues dense(const void* data, bool wide) {
  return {{.data = data, .dense = true}, wide};
}

template <bool kDiagonal, bool kWeighted>
void add_tile(const Table& table, int row, int column, std::vector<double>& sums) {
  using Tile = kernel::FloatTile<3, kDiagonal, kWeighted>;
  std::array<kernel::BlockValues, Tile::kVariables> variables{};
  std::array<float, Tile::kVariables> origins{};
  for (int v = 0; v < Tile::kVariables; ++v) {
    const int own = Tile::variable(v, row, column, table.count());
    variables.at(v) = dense(table.variables[own].data(), false);
    origins.at(v) = *std::ranges::find_if(table.variables[own], kernel::present<float>);
    sums[kernel::product_at(Product::origin, table.count(), 0, own)] = origins.at(v);
  }
  const U32 threads = table.cells() / kernel::kMostTileCells + 1;
  for (U32 thread = 0; thread < threads; ++thread) {
    Tile tile;
    tile.add(variables.data(), origins.data(),
             dense(kWeighted ? table.weights.data() : nullptr, true), thread, table.cells(),
             threads);
    tile.store(row, column, table.count(), [&](long long at, double sum) { sums[at] += sum; });
  }
}

/// What a GPU's threads do, one after another.
template <bool kWeighted>
std::vector<double> sums_by_tiles(const Table& table) {
  std::vector<double> sums(kernel::product_count(table.count()));
  for (int column = 0; column < table.count(); column += 3) {
    add_tile<true, kWeighted>(table, column, column, sums);
    for (int row = 0; row < column; row += 3) add_tile<false, kWeighted>(table, row, column, sums);
  }
  return sums;
}

TEST(FloatSums, KeepTwelveDigits) {
  for (const int count : {1, 3, 7}) {
    const Table plain = mixed_table(count, 5119, false);
    expect_accurate(plain, sums_by_tiles<false>(plain));
    const Table weighted = mixed_table(count, 5119, true);
    expect_accurate(weighted, sums_by_tiles<true>(weighted));
  }
}

TEST(FloatSums, TellWhenTheyLeaveTheRangeOfFloats) {
  for (const float scale : {1e-36F, 1e-15F, 0.0F, 1.0F, 1e20F}) {
    const std::vector<double> sums = sums_by_tiles<false>(mixed_table(3, 1000, false, scale));
    EXPECT_EQ(kernel::floats_sufficed(sums.data(), 3, false), scale == 0 || scale == 1) << scale;
  }
  Table table = mixed_table(3, 1000, true);
  EXPECT_TRUE(kernel::floats_sufficed(sums_by_tiles<true>(table).data(), 3, true));
  for (const double weight : {1e-60, 1e60}) {
    std::ranges::fill(table.weights, weight);
    EXPECT_FALSE(kernel::floats_sufficed(sums_by_tiles<true>(table).data(), 3, true)) << weight;
  }
}

Task<std::vector<double>> sums_on_backend(Session& session, const Table& table) {
  Backend& backend = session.backend();
  Columns columns{{}, {}, !table.weights.empty(), table.cells()};
  std::vector<BufferPtr> held;
  for (const auto& values : table.variables) {
    held.push_back(backend.upload(Element::f32, table.cells(), values.data()));
    columns.variables.push_back(dense(held.back()->data(), false));
  }
  if (columns.weighted) {
    held.push_back(backend.upload(Element::f64, table.cells(), table.weights.data()));
    columns.weights = dense(held.back()->data(), true);
  }
  const auto sums = backend.kernels<CorrelationKernels>().multiply(columns);
  sums->add({0, 777});
  sums->add({777, columns.cells - 777});
  co_return sums->finish();
}

TEST_P(BackendTest, ProductsKeepTwelveDigitsInFloatsAndInDoubles) {
  for (const auto summation : {gpu::Summation::float_pairs, gpu::Summation::doubles}) {
    sum_in(summation);
    for (const auto& [count, scale] :
         {std::pair(1, 1.0F), {2, 1}, {3, 1}, {4, 1}, {8, 1}, {3, 1e-30F}, {3, 1e25F}}) {
      for (const bool weighted : {false, true}) {
        SCOPED_TRACE(testing::Message()
                     << static_cast<int>(summation) << " " << count << " " << scale);
        const Table table = mixed_table(count, count == 3 ? 70'001 : 20'001, weighted, scale);
        expect_accurate(table, engine().run<std::vector<double>>([&](Session& session) {
          return sums_on_backend(session, table);
        }));
      }
    }
  }
}

/// Gives `sum` values of every kind and size, without weights and with ones that span 40 powers of
/// ten, and compares its moments with plain sums.
void check_moments_of(
    const std::function<Moments(const std::vector<float>&, const std::vector<double>&)>& sum) {
  constexpr Index kCells = 5'001;
  std::vector<double> weights = random_values<double>(kCells, 98, -25, 15, 0.1);
  for (double& weight : weights) weight = weight < -24 ? 0 : std::pow(10, weight);
  for (const float scale : {1.0F, 1e-30F, 1e30F}) {
    for (const std::vector<float>& values : mixed_table(4, kCells, false, scale).variables) {
      for (const std::vector<double>& own : {std::vector<double>(), weights}) {
        const Moments actual = sum(values, own);
        const ReferenceStatistics expected = reference_statistics(values, own);
        EXPECT_EQ(actual.count, expected.count);
        EXPECT_EQ(actual.min(), expected.min);
        EXPECT_EQ(actual.max(), expected.max);
        EXPECT_NEAR(actual.weight / expected.weight, 1, 1e-12);
        EXPECT_NEAR(actual.mean(), expected.mean,
                    1e-12 * (expected.max - expected.min) + 1e-14 * std::abs(expected.mean));
        EXPECT_NEAR(actual.deviation() / expected.deviation, 1, 1e-10);
      }
    }
  }
}

TEST(FloatMoments, KeepTheirDigitsOverTheWholeRangeOfFloats) {
  check_moments_of([](const std::vector<float>& values, const std::vector<double>& weights) {
    kernel::FloatMoments<false> plain;
    kernel::FloatMoments<true> weighted;
    for (std::size_t i = 0; i < values.size(); ++i)
      weights.empty() ? plain.add(values[i], 1) : weighted.add(values[i], weights[i]);
    return weights.empty() ? plain.moments() : weighted.moments();
  });
}

TEST(FloatMoments, AreNotBlurredByAHugeValueThatWeighsNothing) {
  kernel::FloatMoments<true> sums;
  sums.add(1e36F, 0);
  for (const float value : {1.0F, 3.0F}) sums.add(value, 5);
  EXPECT_EQ(sums.moments().mean(), 2);
  EXPECT_EQ(sums.moments().deviation(), 1);
  EXPECT_EQ(sums.moments().max(), 1e36F);
}

TEST_P(BackendTest, APassesMomentsKeepTheirDigitsInFloats) {
  sum_in(gpu::Summation::float_pairs);
  check_moments_of([&](const std::vector<float>& values, const std::vector<double>& weights) {
    const Expr x = load(line_field("x", values));
    const Expr weight = weights.empty() ? nullptr : load(line_field("w", weights));
    return compute(Request::moments(cells_of({x}, {}), x, weight)).moments;
  });
}

}  // namespace
}  // namespace sounder::test
