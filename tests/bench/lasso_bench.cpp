// Moving a 64-vertex lasso round a tenth of the cells, with the views that a file opens with:
// slice, scatter, histogram and profile, and the statistics panel.

#include "core/analysis/selection_report.h"
#include "core/state/commands.h"
#include "gpu/gpu.h"
#include "tests/bench/lasso_frames.h"
#include "views/figures.h"

namespace sounder::bench {
namespace {

/// From the command until every picture is painted, in the back end's memory.
void lasso(benchmark::State& state, const Target& target, const Cloud& cloud) {
  const double floor = memory_floor(target, 8.0 * static_cast<double>(cloud.cells()));
  Engine engine({target.backend});
  Store store;
  store.apply(commands::open({{"cloud"}}, cloud.dataset()));
  std::map<int, Engine::Channel> channels;
  const auto frame = [&](int step) {
    store.apply(lasso_at(cloud, step));
    const Document document = store.document();
    std::uint64_t count = 0;
    {
      const Engine::Batch together(engine);
      for (const View& view : document.views) {
        channels.try_emplace(view.id, engine)
            .first->second.submit<Figure>(
                [&, id = view.id](Session& session) {
                  return make_figure(session, document, id, {600, 400, 1});
                },
                [&](const Outcome<Figure>& outcome) {
                  if (std::holds_alternative<ScatterState>(view.state))
                    count = outcome.value.value().tallies[0].count.value();
                });
      }
      channels.try_emplace(0, engine).first->second.submit<SelectionReport>(
          [&](Session& session) { return report_selection(session, document); },
          [](const auto&) {});
    }
    for (engine.deliver(); !engine.idle(); engine.deliver()) engine.wait(std::chrono::seconds(1));
    return count;
  };
  frame(-5);
  start_drag(state, engine, frame);
  measure_frames(state, cloud, floor, engine, store, frame);
}

const bool registered = [] {
  register_sizes("lasso", lasso);
  // With the memory of a desktop's card. The larger fields don't fit, and stream in every frame.
  for (const auto& [log2_points, frames] : {std::pair(28, kFrames), std::pair(30, 3)}) {
    Target target = cuda_target();
    target.backend = [] { return gpu::make_cuda_backend(8'000'000'000); };
    register_case(
        "lasso_ocean_in_8GB_2^" + std::to_string(log2_points), frames,
        [size = log2_points](auto& state, auto& own) { lasso(state, own, ocean_cloud(size)); },
        target);
  }
  return true;
}();

}  // namespace
}  // namespace sounder::bench
