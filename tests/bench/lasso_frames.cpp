#include "tests/bench/lasso_frames.h"

#include <fmt/core.h>

#include "core/state/commands.h"
#include "tests/support/reference.h"

namespace sounder::bench {

Command lasso_at(const Cloud& cloud, int step) {
  return commands::select(
      {Combine::replace, Brush{Brush::Shape::lasso, "x", "y", cloud.moving_lasso(step)}});
}

void start_drag(benchmark::State& state, Engine& engine, const std::function<void(int)>& step) {
  using Clock = std::chrono::steady_clock;
  const auto since = [](Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  };
  auto start = Clock::now();
  step(-4);
  state.counters["first_frame_ms"] = since(start);
  start = Clock::now();
  engine.wait_for_background();
  state.counters["indexing_ms"] = since(start);
  for (const int warm_up : {-3, -2, -1, 0}) {
    step(warm_up);
    engine.wait_for_background();
  }
}

void measure_frames(benchmark::State& state, const Cloud& cloud, double floor, const Engine& engine,
                    const Store& store, const std::function<std::uint64_t(int)>& step) {
  std::uint64_t count = 0;
  const std::uint64_t indexed = engine.status().indexed_results;
  const Traffic before = engine.status().traffic;
  measure(state, floor, [&](int n) { count = step(n); });
  const Traffic after = engine.status().traffic;
  const auto bytes =
      static_cast<double>(after.to_device - before.to_device + after.to_host - before.to_host);
  state.counters["bytes_a_frame"] = bytes / static_cast<double>(state.iterations());
  state.counters["indexed_a_frame"] =
      static_cast<double>(engine.status().indexed_results - indexed) /
      static_cast<double>(state.iterations());

  const auto& polygon = std::get<Brush>(store.document().selections[0].steps[0].test).points;
  const auto across = std::ranges::minmax(polygon, {}, &Point::x);
  const auto up = std::ranges::minmax(polygon, {}, &Point::y);
  const auto inside = [&](float x, float y) {
    constexpr double kMargin = 1e-3;
    return x > across.min.x - kMargin && x < across.max.x + kMargin && y > up.min.y - kMargin &&
           y < up.max.y + kMargin && test::reference_inside(polygon, x, y);
  };
  if (count != cloud.count_if(inside) || engine.status().device_failed)
    state.SkipWithError("wrong count");
}

void register_sizes(const std::string& name, const LassoCase& run) {
  for (int log2_points = 26; log2_points <= 32; log2_points += 2) {
    for (Target target : {cpu_target(), cuda_target()}) {
      if (!target.is_device && log2_points != target.log2_points) continue;
      target.log2_points = log2_points;
      register_case(
          fmt::format("{}_2^{}", name, log2_points), kFrames,
          [=](auto& state, auto& own) {
            run(state, own, {log2_points, false});
          },
          target);
      register_case(
          fmt::format("{}_ocean_2^{}", name, log2_points), kFrames,
          [=](auto& state, auto& own) { run(state, own, ocean_cloud(log2_points)); }, target);
    }
  }
}

}  // namespace sounder::bench
