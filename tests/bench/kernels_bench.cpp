// The histogram and expression cases, from the request to its result.

#include <chrono>

#include "core/lang/parser.h"
#include "tests/bench/cloud.h"
#include "tests/bench/measure.h"
#include "tests/support/reference.h"

namespace sounder::bench {
namespace {

Result compute(Engine& engine, const Request& request) {
  return engine.run<Result>(
      [&](Session& session) -> Task<Result> { co_return co_await session.ask_once(request); });
}

void histogram(benchmark::State& state, const Target& target, bool skewed) {
  constexpr int kBins = 1024;
  const Cloud cloud{target.log2_points, skewed};
  const double floor = memory_floor(target, 8.0 * static_cast<double>(cloud.cells()));
  const DatasetPtr data = cloud.dataset();
  const Expr x = parse_expression("x", *data);
  const Expr y = parse_expression("y", *data);
  const Request request = Request::bins(cells_of({x}, {}), x, {{0, 1}, kBins}, y, {{0, 1}, kBins});
  Engine engine({target.backend});
  Result result = compute(engine, request);
  measure(state, floor, [&](int) { result = compute(engine, request); });

  // The total, and a sum over a pattern of bins that any misplaced count would most likely upset.
  const auto marked = [](int column, int row) { return (column * 7 + row * 3) % 5 < 2; };
  const std::vector<std::uint64_t> counts = result.buffer->to_vector<std::uint64_t>();
  std::uint64_t total = 0;
  std::uint64_t sum = 0;
  for (int bin = 0; bin < kBins * kBins; ++bin) {
    total += counts[bin];
    if (marked(bin % kBins, bin / kBins)) sum += counts[bin];
  }
  const std::uint64_t expected = cloud.count_if([&](float a, float b) {
    return marked(test::reference_bin(a, 0, 1, kBins), test::reference_bin(b, 0, 1, kBins));
  });
  if (sum != expected || total != static_cast<std::uint64_t>(cloud.cells())) {
    state.SkipWithError("wrong counts");
  }
}

void expression(benchmark::State& state, const Target& target) {
  const Cloud cloud{target.log2_expression_cells, false};
  const double floor = memory_floor(target, 12.0 * static_cast<double>(cloud.cells()));
  const DatasetPtr data = cloud.dataset();
  const auto request = [&](const char* text) {
    const Expr expr = parse_expression(text, *data);
    return Request::values(cells_of({expr}, {}), expr);
  };
  Engine engine({target.backend});
  compute(engine, request("x + y"));
  const Request timed = request("x > 0.5 ? sqrt(x*x + y*y) : (x - y) / (x + y)");
  const auto start = std::chrono::steady_clock::now();
  compute(engine, timed);
  const std::chrono::duration<double, std::milli> first = std::chrono::steady_clock::now() - start;
  measure(state, floor, [&](int) { compute(engine, timed); });
  state.counters["new_program_ms"] = first.count();

  const std::vector<float> values = compute(engine, timed).buffer->to_vector<float>();
  for (Index i = 0; i < cloud.cells(); ++i) {
    const float x = cloud.x(i);
    const float y = cloud.y(i);
    const float expected = x > 0.5F ? std::sqrt(x * x + y * y) : (x - y) / (x + y);
    if (values[i] == expected || (std::isnan(values[i]) && std::isnan(expected))) continue;
    state.SkipWithError("wrong values");
    return;
  }
}

const bool registered =
    register_case("histogram_uniform", 21, [](auto& s, auto& t) { histogram(s, t, false); }) &&
    register_case("histogram_skewed", 21, [](auto& s, auto& t) { histogram(s, t, true); }) &&
    register_case("expression", 21, expression);

}  // namespace
}  // namespace sounder::bench
