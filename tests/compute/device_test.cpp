#include "core/cpu/cpu_backend.h"
#include "gpu/gpu.h"
#include "gpu/kernel_source.h"
#include "gpu/nvrtc.h"
#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

/// A pass with every kind of instruction and sink. Without values, its cells are packed.
Pass full_pass(double level, const std::vector<Point>& polygon, bool values = true) {
  const Dataset data = make_dataset({line_field<float>("a", {1}), line_field<double>("b", {1})});
  const Expr a = parse_expression("sqrt(a) + pow(a, 2) + (b & 3)", data);
  const Expr b = parse_expression("b", data);
  const Cells cells =
      cells_of({a}, {}, both(inside(a, b, polygon), operation(Op::less, {a, constant(level)})));
  const BinAxis bins{{0, level}, static_cast<int>(level)};
  const std::vector<Request> requests{Request::count(cells),
                                      Request::moments(cells, a, b),
                                      Request::moments(cells, parse_expression("a", data), b),
                                      Request::bins(cells, a, bins, b, bins),
                                      Request::bins(cells, a, bins, nullptr, {}, b),
                                      Request::values(cells, a)};
  std::vector<const Request*> pointers;
  pointers.reserve(requests.size());
  for (const Request& request : requests) pointers.push_back(&request);
  if (!values) pointers.pop_back();
  return fuse(pointers);
}

TEST(GeneratedKernel, CompilesForOldAndNewCardsWithoutAGpu) {
  for (const bool values : {true, false}) {
    const std::string source = gpu::kernel_source(full_pass(9, {{0, 0}}, values), {true, false});
    EXPECT_GT(gpu::compile(source, 90).size(), 1000U);
    const std::string in_floats =
        gpu::kernel_source(full_pass(9, {{0, 0}}, values), {true, false}, true);
    EXPECT_THAT(in_floats, testing::HasSubstr("FloatMomentsSink<true>"));
    EXPECT_GT(gpu::compile(in_floats, 75).size(), 1000U);
  }
}

TEST(GeneratedKernel, IsTheSameWhenNumbersAndVerticesChange) {
  EXPECT_EQ(gpu::kernel_source(full_pass(2, {{0, 0}, {1, 1}, {0, 1}}), {true, true}),
            gpu::kernel_source(full_pass(70, std::vector<Point>(100)), {true, true}));
}

TEST(Device, GivesWayToTheCpuWhenItsMemoryRunsOut) {
  std::shared_ptr<Backend> small;
  try {
    small = gpu::make_cuda_backend(1 << 20);
  } catch (const NoDevice& absent) {
    GTEST_SKIP() << absent.what();
  }
  // Fields that don't fit are streamed, but bins can't be.
  for (const int bins : {1, 1 << 20}) {
    Engine engine({[&] { return small; }, make_cpu_backend});
    const Expr field = load(line_field("a", std::vector<float>(1 << 20, 2)));
    const Request request = Request::bins(cells_of({field}, {}), field, {{0, 4}, bins});
    const Result result = engine.run<Result>(
        [&](Session& session) -> Task<Result> { co_return co_await session.ask(request); });
    EXPECT_EQ(result.moments.count, 1U << 20);
    EXPECT_EQ(engine.status().backend, bins == 1 ? "cuda" : "cpu");
    EXPECT_THAT(engine.status().fallback_reason,
                testing::HasSubstr(bins == 1 ? "" : "device memory"));
  }
}

}  // namespace
}  // namespace sounder::test
