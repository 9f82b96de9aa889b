#include "core/cluster/team.h"

#include <gmock/gmock.h>

#include <atomic>

#include "core/cpu/cpu_backend.h"
#include "gpu/gpu.h"
#include "tests/support/fields.h"
#include "tests/support/reference.h"

namespace sounder::test {
namespace {

/// Counts the cells that are read, and can't read those from `broken` on along its first axis.
class Watched final : public Field {
 public:
  explicit Watched(FieldPtr own) : Field(own->info()), inner_(std::move(own)) {}

  void read(const Box& box, void* out) const override {
    if (box[0].end() > broken) throw DataError("a.nc: the disk is on fire");
    cells_read += cell_count(box);
    inner_->read(box, out);
  }

  mutable std::atomic<Index> cells_read{0};
  Index broken = std::numeric_limits<Index>::max();

 private:
  FieldPtr inner_;
};

/// Slots on the CPU, or all on the first GPU.
class Team : public testing::TestWithParam<std::tuple<std::string, int>> {
 protected:
  static constexpr Index kCells = 7 * 130 * 110;

  void SetUp() override {
    const auto [name, slots] = GetParam();
    if (name == "cuda" && gpu::device_count() == 0) GTEST_SKIP() << "there is no GPU";
    const BackendFactory make = [on_cpu = name == "cpu"] {
      return on_cpu ? make_cpu_backend() : gpu::make_cuda_backend();
    };
    std::vector<cluster::WorkerPtr> workers(slots);
    for (int n = 0; n < slots; ++n) {
      workers[n] = cluster::thread_worker("slot " + std::to_string(n), {make});
    }
    engine.emplace(Engine::Options{[make, team = std::make_shared<cluster::Team>(workers)] {
      std::shared_ptr<Backend> backend = make();
      backend->set_crew(team);
      return backend;
    }});
  }

  Result compute(const Request& request) {
    return engine->run<Result>([&](Session& session) -> Task<Result> {
      const auto pending = session.ask(request);
      co_return co_await pending;
    });
  }

  const Grid grid{
      {make_axis("t", 7, Role::time), make_axis("y", 130, Role::y), make_axis("x", 110, Role::x)}};
  const std::vector<float> as = random_values<float>(kCells, 1, 0, 1);
  const std::vector<float> bs = random_values<float>(kCells, 2, 0, 1);
  const std::shared_ptr<Watched> watched = std::make_shared<Watched>(memory_field({"a", grid}, as));
  const Expr a = load(watched);
  const Expr b = load(memory_field({"b", grid}, bs));
  std::optional<Engine> engine;
};

TEST_P(Team, BrushesGiveWhatPlainLoopsGiveAndEachCellIsReadOnce) {
  constexpr int kBins = 16;
  for (unsigned seed = 0; seed < 4; ++seed) {
    const std::vector<double> corners = random_values<double>(10, seed, 0, 1, 0);
    std::vector<Point> polygon(5);
    for (std::size_t n = 0; n < polygon.size(); ++n) polygon[n] = {corners[n], corners[n + 5]};
    std::vector<std::uint64_t> counts(kBins * kBins);
    std::vector<double> sums(kBins);
    Moments expected{};
    for (Index i = 0; i < kCells; ++i) {
      if (!reference_inside(polygon, as[i], bs[i])) continue;
      const auto column = static_cast<int>(as[i] * kBins);
      ++counts.at(static_cast<int>(bs[i] * kBins) * kBins + column);
      sums.at(column) += bs[i];
      expected.add(as[i]);
    }
    const Cells cells = cells_of({a, b}, {}, inside(a, b, polygon));
    const BinAxis axis{{0, 1}, kBins};
    EXPECT_EQ(compute(Request::count(cells)).moments.count, expected.count);
    EXPECT_EQ(compute(Request::bins(cells, a, axis, b, axis)).buffer->to_vector<std::uint64_t>(),
              counts);
    EXPECT_THAT(compute(Request::bins(cells, a, axis, nullptr, {}, b)).buffer->to_vector<double>(),
                testing::Pointwise(testing::DoubleNear(1e-8), sums));
    const Moments moments = compute(Request::moments(cells, a)).moments;
    EXPECT_EQ(moments.min(), expected.min());
    EXPECT_EQ(moments.max(), expected.max());
    EXPECT_NEAR(moments.mean(), expected.mean(), 1e-9);
  }
  EXPECT_EQ(watched->cells_read, kCells);
}

TEST_P(Team, CrossProductsMerge) {
  const Sample sample{cells_of({a}, {}), {a, a + b}};
  const CrossProducts sums =
      engine->run<CrossProducts>([&](Session& session) { return cross_products(session, sample); });
  PairSums expected;
  for (Index i = 0; i < kCells; ++i) {
    if (!std::isnan(as[i] + bs[i])) expected.merge({1, 1, {as[i]}, {as[i] + bs[i]}});
  }
  EXPECT_EQ(sums.at(0, 1).count, expected.count);
  EXPECT_NEAR(sums.at(0, 1).correlation(), expected.correlation(), 1e-6);
}

TEST_P(Team, AnErrorNamesItsWorkerAndTheOthersGoOn) {
  watched->broken = 6;
  const std::string last = "slot " + std::to_string(std::get<1>(GetParam()) - 1);
  EXPECT_THAT([&] { compute(Request::moments(cells_of({a}, {}), a)); },
              testing::ThrowsMessage<DataError>(last + ": a.nc: the disk is on fire"));
  EXPECT_EQ(compute(Request::moments(cells_of({b}, {}), b)).moments.count,
            std::ranges::count_if(bs, [](float value) { return !std::isnan(value); }));
}

INSTANTIATE_TEST_SUITE_P(On, Team,
                         testing::Combine(testing::Values("cpu", "cuda"), testing::Values(2, 3)),
                         [](const auto& test) {
                           return std::to_string(std::get<1>(test.param)) + std::get<0>(test.param);
                         });

}  // namespace
}  // namespace sounder::test
