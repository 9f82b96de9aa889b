// Data many times the size of the memory: a limit on the CPU, and a small device on CUDA.

#include "core/change/plan.h"
#include "core/compute/lookahead.h"
#include "core/compute/resolve.h"
#include "core/cpu/cpu_backend.h"
#include "gpu/gpu.h"
#include "tests/compute/backend_test.h"
#include "tests/support/gated_field.h"

namespace sounder::test {
namespace {

constexpr Index kSteps = 40;
constexpr Index kPlane = Index{240} * 300;
constexpr Index kSeriesCells = kSteps * kPlane;

template <class T>
FieldPtr cube(std::string name, std::vector<T> values, Role first = Role::time) {
  const auto steps = std::ssize(values) / kPlane;
  const Grid grid{{make_axis("step", steps, first), make_axis("row", 240, Role::y),
                   make_axis("column", 300, Role::x)}};
  return memory_field({std::move(name), grid}, std::move(values));
}

Result answer(Engine& engine, const Request& request) {
  return engine.run<Result>(
      [&](Session& session) -> Task<Result> { co_return co_await session.ask(request); });
}

/// A few rows at a time, as `eval` takes them.
std::vector<double> evaluate(Engine& engine, const Expr& expr, const Scope& cuts = {}) {
  return engine.run<std::vector<double>>([&](Session& session) -> Task<std::vector<double>> {
    const Domain domain{cuts, cuts, nullptr};
    const Expr resolved = co_await resolve(session, expr, domain);
    Cells cells = cells_of({expr}, cuts);
    std::vector<double> all;
    for (const Box& box : split_box(cells.box, 50'000)) {
      cells.box = box;
      const auto pending = session.ask_once(Request::values(cells, resolved));
      const Result part = co_await pending;
      with_type(resolved->precision, [&]<class T>(T) {
        for (const T value : part.buffer->to_vector<T>()) all.push_back(value);
      });
    }
    co_return all;
  });
}

class Streaming : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const bool cpu = GetParam() == "cpu";
    try {
      auto small = cpu ? make_cpu_backend() : gpu::make_cuda_backend(12 << 20);
      auto large = cpu ? make_cpu_backend() : gpu::make_cuda_backend();
      tight.emplace(Engine::Options{[small] { return small; }, nullptr, cpu ? 2U << 20 : 0});
      roomy.emplace(Engine::Options{[large] { return large; }});
    } catch (const NoDevice& absent) {
      GTEST_SKIP() << absent.what();
    }
  }
  void TearDown() override { gate->open(); }

  const std::vector<float> a = random_values<float>(kSeriesCells, 1, 0, 1);
  const std::shared_ptr<GatedField> gate = std::make_shared<GatedField>(cube("a", a));
  const Expr gated = load(gate);
  const Cells all = cells_of({gated}, {});
  std::optional<Engine> tight;
  std::optional<Engine> roomy;
};

TEST_P(Streaming, CountsAndBinsAreThoseOfAPlainLoop) {
  const std::vector<double> b = random_values<double>(kSeriesCells, 2, 0, 1);
  const Expr other = load(cube("b", b));
  const Cells chosen = cells_of({gated}, {}, operation(Op::less, {other, constant(0.3)}));
  std::vector<std::uint64_t> expected(50);
  Moments moments{};
  for (Index i = 0; i < kSeriesCells; ++i) {
    if (!(b[i] < 0.3) || std::isnan(a[i])) continue;
    ++expected[reference_bin(a[i], 0, 1, 50)];
    moments.add(a[i]);
  }
  EXPECT_EQ(
      answer(*tight, Request::bins(chosen, gated, {{0, 1}, 50})).buffer->to_vector<std::uint64_t>(),
      expected);
  const Moments found = answer(*tight, Request::moments(chosen, gated)).moments;
  EXPECT_EQ(std::tie(found.count, found.low, found.high),
            std::tie(moments.count, moments.low, moments.high));
  EXPECT_NEAR(found.mean(), moments.mean(), 1e-12);
  EXPECT_EQ(tight->status().backend, GetParam());
}

TEST_P(Streaming, StepsThatNeedNeighboursGiveTheSameValues) {
  const Dataset data =
      make_dataset({cube("v", std::vector<float>(a.begin(), a.begin() + 12 * kPlane), Role::z)});
  const Scope cut{{"step", {1, 10}}, {"row", {3, 230}}};
  for (const char* text :
       {"ddz(v)", "cshift(v, 2, -3, 5)", "eoshift(v, 7, 0, 200, -2)", "gaussian3(v, 0.4)",
        "diffuse(v, 0.3, 3)", "median(v, 1)", "kuwahara(v, 2)", "bilateral(v, 0.5, 0.2)",
        "convolve(v, [[1, 2], [3, 4], [5, 6], [7, 8]])", "v - mean(v, along: z)"}) {
    const Expr expr = parse_expression(text, data);
    for (const Scope& cuts : {Scope(), cut})
      EXPECT_TRUE(same_values(evaluate(*tight, expr, cuts), evaluate(*roomy, expr, cuts))) << text;
  }
}

TEST_P(Streaming, ARunningSumAlongTheSlowestAxisIsComputedOnce) {
  const Expr expr = parse_expression("max(scan(a, along: step))", make_dataset({gate}));
  std::vector<double> sums(kPlane);
  for (Index i = 0; i < kSeriesCells; ++i) sums[i % kPlane] += std::isnan(a[i]) ? 0 : a[i];
  EXPECT_EQ(evaluate(*tight, expr), std::vector{std::ranges::max(sums)});
  EXPECT_EQ(gate->cells_read(), kSeriesCells);
}

TEST_P(Streaming, AMeanThatEveryStepNeedsIsNotComputedForEach) {
  const Expr anomaly = parse_expression("a - mean(a, along: step)", make_dataset({gate}));
  const std::vector<double> found = evaluate(*tight, anomaly);
  EXPECT_LT(gate->cells_read(), kSteps / 2 * kSeriesCells);
  EXPECT_TRUE(same_values(found, evaluate(*roomy, anomaly)));
}

TEST_P(Streaming, QuantilesAreThoseOfASort) {
  const auto check = [&]<class T>(std::vector<T> values) {
    const Dataset data = make_dataset({cube("v", values)});
    std::erase_if(values, [](T value) { return std::isnan(value); });
    std::ranges::sort(values);
    for (const char* share : {"0", "0.02", "0.5", "0.731", "1"}) {
      const double rank = std::stod(share) * static_cast<double>(values.size() - 1);
      const double low = values[static_cast<Index>(rank)];
      const double high = values[static_cast<Index>(std::ceil(rank))];
      EXPECT_EQ(evaluate(*tight, parse_expression("quantile(v, " + std::string(share) + ")", data)),
                std::vector{low + (high - low) * (rank - std::floor(rank))})
          << share;
    }
  };
  std::vector<float> values(a.begin(), a.begin() + 5 * kPlane);
  check(values);
  for (float& value : values) value = std::floor(4 * value) - 2;
  values[7] = 9.96921e36F;
  check(values);
  std::vector<double> wide = random_values<double>(3 * kPlane, 3, -1, 1);
  for (double& value : wide) value = std::copysign(std::exp(-300 * std::abs(value)), value);
  check(wide);
}

TEST_P(Streaming, ASecondPassFindsTheStartOfTheFirstInMemory) {
  answer(*tight, Request::moments(all, gated));
  EXPECT_EQ(gate->cells_read(), kSeriesCells);
  const auto budget = tight->run<std::size_t>(
      [](Session& session) -> Task<std::size_t> { co_return session.blocks().budget(); });
  answer(*tight, Request::bins(all, gated, {{0, 1}, 8}));
  EXPECT_LT(gate->cells_read(), 2 * kSeriesCells - static_cast<Index>(budget / 2 / sizeof(float)));
}

TEST_P(Streaming, PassesWithDifferentFiltersShareTheirReads) {
  tight->run<bool>([&](Session& session) -> Task<bool> {
    const Cells some = cells_of({gated}, {}, operation(Op::less, {gated, constant(0.5)}));
    const auto quick = session.ask(Request::count(some));
    const auto slow = session.ask(Request::moments(all, operation(Op::pow, {gated, gated})));
    co_await quick;
    co_await slow;
    co_return true;
  });
  EXPECT_EQ(gate->cells_read(), kSeriesCells);
}

TEST_P(Streaming, AGlimpseShowsWhatHasBeenReadAndLeavesNoTrace) {
  const Request bins = Request::bins(all, gated, {{0, 1}, 8});
  const Request unasked = Request::bins(all, gated, {{0, 1}, 3});
  const auto glimpse = [&](const Request& request) {
    return tight->run<std::pair<Result, double>>(
        [&](Session& session) -> Task<std::pair<Result, double>> {
          session.glimpse();
          const Result result = co_await session.ask(request);
          co_return std::pair(result, session.seen());
        });
  };
  const auto expect_start = [&](const Result& result, double share) {
    std::vector<std::uint64_t> expected(result.buffer->size());
    for (Index i = 0; i < std::llround(share * kSeriesCells); ++i) {
      if (!std::isnan(a[i]))
        ++expected[reference_bin(a[i], 0, 1, static_cast<int>(expected.size()))];
    }
    EXPECT_EQ(result.buffer->to_vector<std::uint64_t>(), expected);
  };
  EXPECT_THROW(glimpse(bins), Unfinished);

  gate->open_to(kSteps / 2);
  Engine::Channel channel(*tight);
  channel.submit<Result>(
      [&](Session& session) -> Task<Result> { co_return co_await session.ask(bins); },
      [](const Outcome<Result>&) {});
  ASSERT_TRUE(gate->is_asked_for(kSteps / 2));
  for (const Request& request : {bins, unasked}) {
    const auto [part, share] = glimpse(request);
    EXPECT_THAT(share, testing::AllOf(testing::Gt(0), testing::Le(0.5)));
    expect_start(part, share);
  }
  gate->open();
  for (const Request& request : {bins, unasked}) expect_start(answer(*tight, request), 1);
  EXPECT_EQ(glimpse(bins).second, 1);
}

TEST_P(Streaming, AGlimpseOfValuesLacksThoseToCome) {
  const auto backend = GetParam() == "cpu" ? make_cpu_backend() : gpu::make_cuda_backend();
  const Request request = Request::values(all, gated);
  const Pass pass = fuse({&request});
  const auto scan = backend->scan(pass);
  constexpr Index kFed = 4096;
  const BufferPtr start = backend->upload(Element::f32, kFed, a.data());
  scan->feed({0, kFed, {{.data = start->data(), .dense = true}}});
  std::vector<double> expected(a.begin(), a.begin() + kFed);
  expected.resize(kSeriesCells, NAN);
  const std::vector<float> found = scan->peek(0).buffer->to_vector<float>();
  EXPECT_TRUE(same_values({found.begin(), found.end()}, expected));
}

TEST_P(Streaming, TheNextPartIsReadWhileAJobComputes) {
  const std::vector<Box> planes = split_box(all.box, kPlane);
  EXPECT_TRUE(roomy->run<bool>([&](Session& session) -> Task<bool> {
    Lookahead lookahead(session.blocks(), {gate}, all.grid, planes);
    lookahead.reach(0);
    co_await session.resident(gate, planes[0]);
    co_return gate->is_asked_for(1);
  }));
}

TEST_P(Streaming, TheNextTimeStepIsReadAhead) {
  const auto plane = [&](Index step) {
    return Request::moments(cells_of({gated}, {{"step", {step, 1}}}), gated);
  };
  Engine::Channel view(*roomy);
  view.submit<bool>(
      [&](Session& session) -> Task<bool> {
        const auto pending = session.ask(plane(kSteps - 1));
        co_await pending;
        session.read_next_step();
        co_return true;
      },
      [](const Outcome<bool>&) {});
  ASSERT_TRUE(gate->is_asked_for(0));
  answer(*roomy, plane(0));
  EXPECT_EQ(gate->cells_read(), 2 * kPlane);
}

/// As bytes, so that every digit counts.
template <class Rule>
std::string findings(Engine& engine, const change::Series& series, const Rule& rule) {
  return engine.run<std::string>([&](Session& session) -> Task<std::string> {
    Task<change::Plan> planning = make_plan(session, series, rule);
    const change::Plan plan = co_await planning;
    std::string bytes;
    const change::Sink keep = [&](std::span<const change::Finding> more) {
      bytes.append(reinterpret_cast<const char*>(more.data()), more.size_bytes());
    };
    co_await run(session, plan, keep);
    co_return bytes;
  });
}

TEST_P(Streaming, ChangeIsFoundAlikeAndInTheSameOrder) {
  const change::Series series{"a", gated, {{"step", {0, 8}}}};
  const auto check = [&](const auto& rule) {
    const std::string expected = findings(*roomy, series, rule);
    EXPECT_GT(expected.size(), 1U << 20);
    EXPECT_TRUE(findings(*tight, series, rule) == expected);
  };
  check(change::RegionRule{change::Direction::decrease, 0.5, 3, 4});
  check(change::PathRule{"step", change::Direction::increase, 40, true, 0.5});
}

INSTANTIATE_TEST_SUITE_P(On, Streaming, testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace sounder::test
