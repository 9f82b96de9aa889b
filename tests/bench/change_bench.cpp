// Searches for change in a made-up landscape, from the request until every result is on the host.

#include <tbb/parallel_for.h>

#include "core/change/ranking.h"
#include "core/change/trends.h"
#include "core/compute/computed_field.h"
#include "tests/bench/measure.h"
#include "tests/support/change_reference.h"
#include "tests/support/fields.h"

namespace sounder::bench {
namespace {

using change::Finding;

/// Uniform in 0 to 1.
float chance(Index a, Index b, Index c, Index what) {
  const std::uint64_t bits = Digest::of(a + (b << 16) + (c << 32) + (what << 48)).word();
  return static_cast<float>(bits >> 40) / (1 << 24);
}

/// NDVI of 0.45 to 0.85 with noise of 0.02. Clouds hide 2% of each frame. Elliptical clearings, 10
/// to 120 cells across, cover 4%: once in ten frames each loses 30% to 70%, and then grows back.
float ndvi(int t, int y, int x) {
  constexpr int kPlot = 200;
  if (chance(x / 8, y / 8, t, 0) < 0.02F) return NAN;
  float value = 0.65F + 0.2F * std::sin(0.013F * x) * std::cos(0.009F * y);
  const auto plot = [&](int what) { return chance(x / kPlot, y / kPlot, 0, what); };
  const float dx = (x % kPlot - 60 - 80 * plot(1)) / (5 + 55 * plot(2));
  const float dy = (y % kPlot - 60 - 80 * plot(3)) / (5 + 55 * plot(4));
  if (dx * dx + dy * dy < 1 && plot(5) < 0.5F) {
    const int age = t % 10 - 1 - static_cast<int>(9 * plot(6));
    if (age >= 0) value *= 1 - (0.3F + 0.4F * plot(7)) * (1 - 0.08F * age);
  }
  return value + 0.049F * (chance(x, y, t, 8) - chance(x, y, t, 9));
}

struct Landscape final : Field {
  Landscape(Index frames, Index side)
      : Field({"ndvi",
               {{test::make_axis("time", frames, Role::time), test::make_axis("y", side, Role::y),
                 test::make_axis("x", side, Role::x)}}}) {}

  void read(const Box& box, void* out) const override {
    tbb::parallel_for(Index{0}, box[0].count * box[1].count, [&](Index row) {
      float* own = static_cast<float*>(out) + row * box[2].count;
      for (Index x = 0; x < box[2].count; ++x) {
        own[x] = ndvi(box[0].begin + row / box[1].count, box[1].begin + row % box[1].count,
                      box[2].begin + x);
      }
    });
  }
};

/// Times the whole search, with the top 1,000. Gives the findings that start in `watched`.
template <class Rule>
std::vector<test::Corners> time_search(benchmark::State& state, const Target& target, Index frames,
                                       Index side, Rule rule, const Box& watched, double& step) {
  const change::Series series{"ndvi", load(std::make_shared<Landscape>(frames, side))};
  const double floor = memory_floor(target, 4.0 * static_cast<double>(frames * side * side));
  Engine engine({target.backend});
  std::vector<test::Corners> seen;
  const auto search = [&](bool watching) {
    return engine.run<std::uint64_t>([&](Session& session) -> Task<std::uint64_t> {
      Task<change::Plan> planning = make_plan(session, series, rule);
      const change::Plan plan = co_await planning;
      step = plan.step;
      change::Largest largest(1000);
      Box box;
      const change::Sink sink = [&](std::span<const Finding> findings) {
        largest.add(findings);
        for (const Finding& finding : watching ? findings : findings.first(0)) {
          plan.space.locate(finding, box);
          const auto starts_in = [](Range own, Range all) { return all.holds({own.begin, 1}); };
          if (!std::equal(box.begin(), box.end(), watched.begin(), starts_in)) continue;
          test::Corners& corners = seen.emplace_back();
          for (int d = 0; d < 6; ++d)
            corners[d] = d % 2 == 0 ? box[d / 2].begin : box[d / 2].end() - 1;
        }
      };
      co_return co_await run(session, plan, sink);
    });
  };
  state.counters["results"] = static_cast<double>(search(true));
  measure(state, floor, [&](int) { search(false); });
  return seen;
}

void regions(benchmark::State& state, const Target& target) {
  constexpr int kWatched = 400;
  double step = 0;
  const std::vector<test::Corners> found =
      time_search(state, target, 10, target.is_device ? 4800 : 1200,
                  change::RegionRule{change::Direction::decrease, 0.1, 50, 50},
                  {{0, 10}, {0, kWatched}, {0, kWatched}}, step);
  // Brute force would take days. So: reported boxes qualify and lie in no other, and any box that
  // qualifies lies in one.
  const auto holders = [&](const test::Corners& box) {
    return std::count_if(found.begin(), found.end(),
                         [&](const test::Corners& own) { return test::holds(own, box); });
  };
  bool right = !found.empty();
  int qualifying = 0;
  for (int trial = 0; trial < 4000 && right; ++trial) {
    const auto below = [&](int n, int what) {
      return static_cast<int>(chance(trial, 0, 0, what) * n);
    };
    const test::Corners& own = found[below(static_cast<int>(found.size()), 0)];
    right = test::reference_qualifies(ndvi, own, 10, false) && holders(own) == 1;
    const int t = below(9, 1);
    const int y = below(kWatched, 2);
    const int x = below(kWatched, 3);
    const test::Corners box{
        t, std::min(9, t + 1 + below(4, 4)), y, y + below(50, 5), x, x + below(50, 6)};
    if (!test::reference_qualifies(ndvi, box, 10, false)) continue;
    ++qualifying;
    right &= holders(box) > 0;
  }
  if (!right || qualifying == 0) state.SkipWithError("wrong regions");
}

void paths(benchmark::State& state, const Target& target, double abrupt, bool in_percent) {
  constexpr int kSide = 1152;
  const int frames = target.is_device ? 611 : 38;
  const Range rows{60, 80};
  double step = 0;
  const std::vector<test::Corners> found =
      time_search(state, target, frames, kSide,
                  change::PathRule{"x", change::Direction::increase, abrupt, in_percent, 0.5},
                  {{frames - 2, 1}, rows, {0, kSide}}, step);
  std::vector<test::Corners> expected;
  for (int y = rows.begin; y < rows.end(); ++y) {
    std::vector<double> line(kSide);
    for (int x = 0; x < kSide; ++x) line[x] = ndvi(frames - 2, y, x);
    for (const auto& [start, end, sameness] :
         test::reference_paths(line, 1, static_cast<float>(step), 50)) {
      expected.push_back({frames - 2, frames - 2, y, y, start, end});
    }
  }
  if (found != expected || found.empty()) state.SkipWithError("wrong paths");
}

void trend(benchmark::State& state, const Target& target, change::TrendTest test) {
  constexpr int kFrames = 32;
  const Index side = target.is_device ? 2400 : 600;
  const Expr values = load(std::make_shared<Landscape>(kFrames, side));
  Engine engine({target.backend});
  BufferPtr slopes;
  const auto fit = [&](int round) {
    // A cut of an axis that it lacks makes a series new to the cache.
    const FieldPtr slope =
        change::trend_fields({"ndvi", values, {{"round", {round, 1}}}}, test).slope;
    slopes = engine.run<BufferPtr>([&](Session& session) {
      return values_of(session, load(slope), slope->grid(), slope->grid().whole());
    });
  };
  fit(0);
  measure(state, memory_floor(target, 4.0 * kFrames * static_cast<double>(side * side)), fit);
  for (int i = 0; i < side; i += 7) {
    std::vector<double> all;
    for (int b = 0; b < kFrames; ++b) {
      for (int a = 0; a < b; ++a)
        all.push_back((ndvi(b, i, i) - ndvi(a, i, i)) / static_cast<float>(b - a));
    }
    std::erase_if(all, [](double slope) { return std::isnan(slope); });
    std::sort(all.begin(), all.end());
    if (slopes->at(i * side + i) == (all[(all.size() - 1) / 2] + all[all.size() / 2]) / 2) continue;
    state.SkipWithError("wrong slopes");
    return;
  }
}

const bool registered =
    register_case("change_regions", 3, regions) &&
    register_case("change_paths", 5, [](auto& s, auto& t) { paths(s, t, 0.08, false); }) &&
    register_case("change_paths_dense", 3, [](auto& s, auto& t) { paths(s, t, 20, true); }) &&
    register_case("change_trend", 3,
                  [](auto& s, auto& t) { trend(s, t, change::TrendTest::mann_kendall); }) &&
    register_case("change_trend_adjusted", 3,
                  [](auto& s, auto& t) { trend(s, t, change::TrendTest::adjusted); });

}  // namespace
}  // namespace sounder::bench
