// Dragging the lasso of lasso_bench.cpp in the real window.

#include <QElapsedTimer>
#include <QEventLoop>
#include <QThread>
#include <QTimer>

#include <ctime>

#include "core/state/commands.h"
#include "core/state/layouts.h"
#include "tests/bench/lasso_frames.h"
#include "tests/gui/driver.h"
#include "views/widget/surfaces.h"

namespace sounder::bench {
namespace {

std::uint64_t shown_count(const FigureWidget& view) {
  return view.figure()->tallies[0].count.value();
}

/// Presented frames with a new count, a second, while the mouse never rests, so that computing and
/// drawing overlap.
double drag_rate(const FigureWidget& scatter, const std::function<void(int)>& move) {
  constexpr int kMilliseconds = 2000;
  int frames = 0;
  std::uint64_t shown = shown_count(scatter);
  int drawings = scatter.drawings();
  QElapsedTimer clock;
  clock.start();
  while (clock.elapsed() < kMilliseconds) {
    // The lasso crosses the plot in under two seconds.
    move(kFrames + static_cast<int>(clock.elapsed() / 16));
    if (std::exchange(drawings, scatter.drawings()) != scatter.drawings())
      frames += std::exchange(shown, shown_count(scatter)) != shown_count(scatter) ? 1 : 0;
    QThread::msleep(1);
  }
  return 1e3 * frames / static_cast<double>(clock.elapsed());
}

constexpr int kLog2Bands = 6;

enum class Views {
  /// Those that the cloud opens with.
  four,
  /// Also a heatmap, and an isosurface that shows the selection.
  six,
  /// The layout "six" of a cube: an HSV slice, a coloured isosurface, a scatter plot, a histogram,
  /// the bands' heatmap and spectra.
  of_cube
};

void arrange(test::Driver& ui, const Cloud& cloud, Views views) {
  Workbench& bench = ui.window().bench();
  bench.apply(commands::open({{"cloud"}}, views == Views::of_cube
                                              ? cloud.with_cube(1 << kLog2Bands)
                                              : cloud.dataset(views == Views::six)));
  if (views == Views::four) return;
  ui.window().setGeometry(0, 0, 1920, 1200);
  ui.settle();
  if (views == Views::six) {
    bench.apply(commands::add_view(CorrelationState()));
    bench.apply(commands::add_view(IsosurfaceState{.variable = "z", .level = 0, .hulls = false}));
    return;
  }
  bench.apply(commands::set_layout(ViewLayout::six));
  const int scatter = ui.document().views.at(2).id;
  bench.apply(commands::change_view(scatter, ScatterState{"x", "y"}));
}

/// From the mouse event until the real window has drawn and presented every view.
void lasso_in_window(benchmark::State& state, const Target& target, const Cloud& cloud,
                     Views views) {
  if (!test::start_qt()) {
    state.SkipWithError("skipped: there is no display");
    return;
  }
  const double cell_bytes = views == Views::of_cube ? 4 << kLog2Bands : 8;
  const double floor = memory_floor(target, cell_bytes * static_cast<double>(cloud.cells()));
  test::Driver ui({target.backend});
  Workbench& bench = ui.window().bench();
  arrange(ui, cloud, views);
  bench.apply(lasso_at(cloud, -10));
  ui.settle();
  FigureWidget& scatter = ui.view<ScatterState>();
  const auto move = [&](int step) { ui.move(scatter, cloud.lasso_middle(step)); };
  const auto figure_of = [&](const View& view) -> const FigureWidget& {
    return *ui.window().views().panel(view.id)->figure_widget();
  };
  double computing_seconds = 0;
  const auto frame = [&](int step) {
    move(step);
    ui.await_frame();
    double slowest = 0;
    for (const View& view : ui.document().views)
      slowest = std::max(slowest, figure_of(view).compute_seconds());
    computing_seconds += slowest;
    return shown_count(scatter);
  };
  ui.press(scatter, cloud.lasso_middle(-10));
  start_drag(state, bench.engine(), frame);

  computing_seconds = 0;
  const Surfaces::Totals start = bench.surfaces().totals();
  const std::vector<Selection> before = ui.document().selections;
  measure_frames(state, cloud, floor, bench.engine(), bench.store(), frame);
  // Means over the frames. Software OpenGL does most of its drawing while it presents.
  const Surfaces::Totals& end = bench.surfaces().totals();
  state.counters["computing_ms"] = 1e3 * computing_seconds / kFrames;
  state.counters["drawing_ms"] = 1e3 * (end.drawing_seconds - start.drawing_seconds) / kFrames;
  state.counters["presenting_ms"] =
      1e3 * (end.presenting_seconds - start.presenting_seconds) / kFrames;
  state.counters["presents_a_frame"] = 1.0 * (end.frames - start.frames) / kFrames;
  state.counters["frames_a_second"] = drag_rate(scatter, move);
  frame(kFrames / 2);
  if (ui.document().selections == before) state.SkipWithError("the lasso didn't move");
  for (const View& view : ui.document().views) {
    const FigureWidget& own = figure_of(view);
    if (own.visibleRegion().isEmpty()) state.SkipWithError("a view is hidden");
    if (own.figure() == nullptr) state.SkipWithError(own.message().c_str());
    if (own.is_outdated()) state.SkipWithError("a view wasn't presented");
  }
  state.SetLabel(bench.engine().status().hardware + "; " + bench.surfaces().renderer() + "; " +
                 scatter.diagnostics().at(2));
  ui.release(scatter, {0.5, 0.5});
}

/// The process's share of a core, and the frames presented, in a second when nobody touches it.
void untouched_window(benchmark::State& state, const Target& target) {
  if (!test::start_qt()) {
    state.SkipWithError("skipped: there is no display");
    return;
  }
  const Cloud cloud{22, false};
  test::Driver ui({target.backend});
  Workbench& bench = ui.window().bench();
  arrange(ui, cloud, Views::six);
  bench.apply(commands::add_view(VolumeState{.variable = "z"}));
  bench.apply(lasso_at(cloud, 0));
  ui.settle();
  const auto rest = [](int /*step*/) {
    QEventLoop loop;
    QTimer::singleShot(1000, &loop, &QEventLoop::quit);
    loop.exec();
  };
  rest(0);
  const auto frames = bench.surfaces().totals().frames;
  const std::clock_t start = std::clock();
  measure(state, 0, rest);
  state.counters["share_of_a_core"] = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  state.counters["frames"] = static_cast<double>(bench.surfaces().totals().frames - frames);
  if (ui.view<VolumeState>().figure() == nullptr) state.SkipWithError("the volume isn't shown");
}

const bool registered = [] {
  register_sizes("lasso_in_window",
                 [](auto& s, auto& t, auto& c) { lasso_in_window(s, t, c, Views::four); });
  register_sizes("lasso_in_six_views",
                 [](auto& s, auto& t, auto& c) { lasso_in_window(s, t, c, Views::six); });
  register_case("lasso_in_cube", kFrames, [](auto& s, auto& t) {
    lasso_in_window(s, t, {t.log2_points - kLog2Bands, false}, Views::of_cube);
  });
  register_case("untouched_window", 1, untouched_window);
  return true;
}();

}  // namespace
}  // namespace sounder::bench
