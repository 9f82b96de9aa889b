#include "core/base/error.h"
#include "core/cpu/cpu_backend.h"
#include "tests/compute/backend_test.h"
#include "tests/support/watched_backend.h"

namespace sounder::test {
namespace {

using testing::HasSubstr;

/// Ones, with a hook on every read.
class WatchedField final : public Field {
 public:
  WatchedField(Index cells, std::function<void()> on_read)
      : Field({"watched", {{make_axis("cell", cells, Role::x)}}}), on_read_(std::move(on_read)) {}

  void read(const Box& box, void* out) const override {
    on_read_();
    std::fill_n(static_cast<float*>(out), cell_count(box), 1.0F);
  }

 private:
  std::function<void()> on_read_;
};

/// More cells than a test could wait for.
constexpr Index kEndless = Index{1} << 36;
constexpr std::size_t kLittleMemory = 32 << 20;

Expr watched(
    Index cells, std::function<void()> on_read = [] {}) {
  return load(std::make_shared<WatchedField>(cells, std::move(on_read)));
}

std::function<Task<double>(Session&)> sum_of(const Expr& value) {
  return
      [request = Request::moments(cells_of({value}, {}), value)](Session& session) -> Task<double> {
        co_return (co_await session.ask(request)).moments.sum();
      };
}

void drain(Engine& engine) {
  for (engine.deliver(); !engine.idle(); engine.deliver())
    engine.wait(std::chrono::milliseconds(50));
}

TEST(Engine, ReadsAFieldOnceAndFusesTheJobsOfABatch) {
  int reads = 0;
  std::vector<std::size_t> sinks;
  Engine engine({[&] {
    return std::make_shared<WatchedBackend>(
        [&](const Pass& p) { sinks.push_back(p.sinks.size()); });
  }});
  const Expr field = watched(1000, [&] { ++reads; });
  std::vector<double> sums;
  std::list<Engine::Channel> channels;
  {
    const Engine::Batch batch(engine);
    for (const double factor : {2, 3, 3}) {
      channels.emplace_back(engine).submit<double>(
          sum_of(field * constant(factor)), [&](Outcome<double> o) { sums.push_back(*o.value); });
    }
  }
  drain(engine);
  EXPECT_THAT(sums, testing::ElementsAre(2000, 3000, 3000));
  EXPECT_EQ(engine.run<double>(sum_of(field * constant(2))), 2000);
  EXPECT_EQ(engine.run<double>(sum_of(field)), 1000);
  EXPECT_THAT(sinks, testing::ElementsAre(2, 1));
  EXPECT_EQ(reads, 1);
}

TEST(Engine, SaysWhetherMoreOfABatchIsToCome) {
  std::vector<bool> said;
  const auto note = [&](bool more) { said.push_back(more); };
  Engine engine({make_cpu_backend, nullptr, kLittleMemory, note});
  std::list<Engine::Channel> channels;
  {
    const Engine::Batch batch(engine);
    for (const Index cells : {10, 20, 30})
      channels.emplace_back(engine).submit<double>(sum_of(watched(cells)), [](const auto&) {});
  }
  drain(engine);
  channels.front().submit<double>(sum_of(watched(kEndless)), [](const auto&) {});
  while (!engine.status().busy_since) std::this_thread::yield();
  engine.run<double>(sum_of(watched(40)));
  // The first is for the back end's start.
  EXPECT_THAT(said, testing::ElementsAre(false, true, true, false, false));
}

TEST(Engine, AShortJobPassesALongOneWhichCanBeCancelled) {
  Engine engine({make_cpu_backend, nullptr, kLittleMemory});
  Engine::Channel channel(engine);
  std::exception_ptr error;
  channel.submit<double>(sum_of(watched(kEndless)), [&](Outcome<double> o) { error = o.error; });
  EXPECT_EQ(engine.run<double>(sum_of(watched(7))), 7);
  EXPECT_FALSE(engine.idle());
  engine.cancel_all();
  drain(engine);
  EXPECT_TRUE(is_error<Cancelled>(error));
}

TEST(Engine, ANewerJobReplacesALongOneAndResultsNeverGoBack) {
  Engine engine({make_cpu_backend, nullptr, kLittleMemory});
  Engine::Channel channel(engine);
  std::vector<double> sums;
  const auto record = [&](Outcome<double> o) { sums.push_back(o.value.value_or(NAN)); };
  channel.submit<double>(sum_of(watched(kEndless)), record);
  engine.run<double>(sum_of(watched(1)));
  for (Index cells = 1; cells <= 300; ++cells) {
    channel.submit<double>(sum_of(watched(cells)), record);
    engine.deliver();
  }
  drain(engine);
  EXPECT_TRUE(std::is_sorted(sums.begin(), sums.end()));
  EXPECT_EQ(sums.back(), 300);
}

TEST(Engine, AQuickChannelGoesOnWhileASlowOneHasANewerJobWaiting) {
  Engine engine({make_cpu_backend, nullptr, kLittleMemory});
  // The slow job ends only once the quick channel has had several turns.
  std::atomic<int> turns = 0;
  std::atomic<int> slow_starts = 0;
  const std::function<Task<int>(Session&)> slow = [&](Session& session) -> Task<int> {
    ++slow_starts;
    while (turns < 5) co_await session.pause();
    co_return 0;
  };
  const std::function<Task<int>(Session&)> quick = [&](Session&) -> Task<int> { co_return 0; };
  Engine::Channel slow_channel(engine);
  Engine::Channel quick_channel(engine);
  for (; turns < 5; ++turns) {
    std::optional<int> done;
    {
      const Engine::Batch batch(engine);
      slow_channel.submit<int>(slow, [](const auto&) {});
      quick_channel.submit<int>(quick, [&](const Outcome<int>& outcome) { done = outcome.value; });
    }
    for (engine.deliver(); !done.has_value(); engine.deliver())
      engine.wait(std::chrono::milliseconds(50));
  }
  // In step with the quick one, it would have been started five times.
  EXPECT_LT(slow_starts, 5);
  drain(engine);
}

TEST(Engine, AClosedChannelStopsAndHearsNothing) {
  Engine engine({make_cpu_backend, nullptr, kLittleMemory});
  bool heard = false;
  {
    Engine::Channel channel(engine);
    channel.submit<double>(sum_of(watched(kEndless)),
                           [&](const Outcome<double>&) { heard = true; });
    engine.run<double>(sum_of(watched(1)));
  }
  drain(engine);
  EXPECT_FALSE(heard);
}

TEST(Engine, AFailedReadIsReportedAndTriedAgainLater) {
  Engine engine({make_cpu_backend});
  bool broken = true;
  const Expr field = watched(5, [&] {
    if (broken) throw DataError("a.nc: gone");
  });
  EXPECT_THAT([&] { engine.run<double>(sum_of(field)); },
              testing::ThrowsMessage<DataError>(HasSubstr("gone")));
  broken = false;
  EXPECT_EQ(engine.run<double>(sum_of(field)), 5);
}

TEST(Engine, AFailedReadSparesTheRequestsThatWereFusedWithIt) {
  Engine engine({make_cpu_backend});
  const Expr healthy = watched(5);
  const Expr broken = watched(5, [] { throw DataError("a.nc: gone"); });
  const std::array values{healthy, broken, healthy * constant(2), healthy * broken};
  std::array<Outcome<double>, 4> outcomes;
  std::list<Engine::Channel> channels;
  {
    const Engine::Batch batch(engine);
    for (std::size_t i = 0; i < values.size(); ++i) {
      channels.emplace_back(engine).submit<double>(
          sum_of(values[i]), [&outcomes, i](const Outcome<double>& o) { outcomes[i] = o; });
    }
  }
  drain(engine);
  EXPECT_EQ(outcomes[0].value.value_or(NAN), 5);
  EXPECT_TRUE(is_error<DataError>(outcomes[1].error));
  EXPECT_EQ(outcomes[2].value.value_or(NAN), 10);
  EXPECT_TRUE(is_error<DataError>(outcomes[3].error));
}

TEST(Engine, GoesOnWithTheFallbackWhenADeviceFails) {
  Engine engine({[] {
                   return std::make_shared<WatchedBackend>(
                       [](const Pass&) { throw DeviceError("it melted"); });
                 },
                 make_cpu_backend});
  EXPECT_EQ(engine.run<double>(sum_of(watched(5))), 5);
  EXPECT_EQ(engine.status().backend, "cpu");
  EXPECT_EQ(engine.status().fallback_reason, "it melted");
  EXPECT_TRUE(engine.status().device_failed);
}

TEST(Engine, SurvivesAFallbackThatFailsToo) {
  bool has_memory = false;
  Engine engine({[] {
                   return std::make_shared<WatchedBackend>(
                       [](const Pass&) { throw DeviceError("it melted"); });
                 },
                 [&] {
                   if (!std::exchange(has_memory, true)) throw std::bad_alloc();
                   return make_cpu_backend();
                 }});
  EXPECT_THROW(engine.run<double>(sum_of(watched(5))), std::bad_alloc);
  EXPECT_EQ(engine.run<double>(sum_of(watched(5))), 5);
}

TEST(Engine, TakesAMachineWithoutADeviceForNoFault) {
  Engine engine({[]() -> std::shared_ptr<Backend> { throw NoDevice("none"); }, make_cpu_backend});
  EXPECT_EQ(engine.run<double>(sum_of(watched(5))), 5);
  EXPECT_FALSE(engine.status().device_failed);
}

TEST(Engine, StartsADeviceOnDemandOnlyOnceItIsWanted) {
  std::atomic<int> starts = 0;
  const auto device = [&] {
    ++starts;
    return std::make_shared<WatchedBackend>([](const Pass&) {});
  };
  Engine engine({.backend = device, .fallback = make_cpu_backend, .on_demand = true});
  EXPECT_EQ(engine.run<double>(sum_of(watched(5))), 5);
  EXPECT_EQ(engine.status().backend, "cpu");
  EXPECT_EQ(starts, 0);
  for (const int cells : {6, 7}) {
    engine.want_backend();
    EXPECT_EQ(engine.run<double>(sum_of(watched(cells))), cells);
    EXPECT_EQ(engine.status().backend, "watched");
    EXPECT_EQ(starts, 1);
  }
}

TEST(Engine, KeepsWhatItHasReadIfTheWantedDeviceIsAbsent) {
  const auto absent = []() -> std::shared_ptr<Backend> { throw NoDevice("none"); };
  Engine engine({.backend = absent, .fallback = make_cpu_backend, .on_demand = true});
  std::atomic<int> reads = 0;
  const Expr ones = watched(5, [&] { ++reads; });
  EXPECT_EQ(engine.run<double>(sum_of(ones)), 5);
  engine.want_backend();
  EXPECT_EQ(engine.run<double>(sum_of(ones + ones)), 10);
  EXPECT_EQ(reads, 1);
  EXPECT_EQ(engine.status().fallback_reason, "none");
  EXPECT_FALSE(engine.status().device_failed);
}

TEST(Cache, DropsTheLeastRecentlyUsedThatNobodyHolds) {
  constexpr std::size_t kSize = 1 << 20;
  Cache cache(kSize * 7 / 2);
  const auto held = std::make_shared<int>();
  cache.insert(Digest::of(0), held, kSize);
  for (const int key : {1, 2}) cache.insert(Digest::of(key), std::make_shared<int>(), kSize);
  cache.find(Digest::of(1));
  cache.insert(Digest::of(3), std::make_shared<int>(), kSize);
  for (const int key : {0, 1, 2, 3})
    EXPECT_EQ(cache.find(Digest::of(key)) != nullptr, key != 2) << key;
  EXPECT_LE(cache.used(), cache.budget());
}

}  // namespace
}  // namespace sounder::test
