// Moving a 64-vertex lasso round a tenth of the cells, with the views that a file opens with:
// slice, scatter, histogram and profile, and the statistics panel.

#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QThread>

#include "core/analysis/statistics.h"
#include "core/state/commands.h"
#include "tests/bench/cloud.h"
#include "tests/bench/measure.h"
#include "tests/gui/driver.h"
#include "tests/support/reference.h"
#include "views/figures.h"

namespace sounder::bench {
namespace {

constexpr int kFrames = 60;

Command lasso_at(int step) {
  return commands::select(
      {Combine::replace, Brush{Brush::Shape::lasso, "x", "y", moving_lasso(step)}});
}

/// Measures `step`, with the bytes that it moves. Then checks the count against a plain loop.
void measure_frames(benchmark::State& state, const Cloud& cloud, double floor, const Engine& engine,
                    const Store& store, const std::function<std::uint64_t(int)>& step) {
  std::uint64_t count = 0;
  const Traffic before = engine.status().traffic;
  measure(state, floor, [&](int n) { count = step(n); });
  const Traffic after = engine.status().traffic;
  const auto bytes =
      static_cast<double>(after.to_device - before.to_device + after.to_host - before.to_host);
  state.counters["bytes_a_frame"] = bytes / static_cast<double>(state.iterations());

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

/// From the command until every picture is painted, in the back end's memory.
void lasso(benchmark::State& state, const Target& target) {
  const Cloud cloud{target.log2_points, false};
  const double floor = memory_floor(target, 8.0 * static_cast<double>(cloud.cells()));
  Engine engine({target.backend});
  Store store;
  store.apply(commands::open({{"cloud"}}, cloud.dataset()));
  std::map<int, Engine::Channel> channels;
  const auto frame = [&](int step) {
    store.apply(lasso_at(step));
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
          [&](Session& session) { return report_selection(session, document, false); },
          [](const auto&) {});
    }
    for (engine.deliver(); !engine.idle(); engine.deliver()) engine.wait(std::chrono::seconds(1));
    return count;
  };
  for (const int warm_up : {-1, 0}) frame(warm_up);
  measure_frames(state, cloud, floor, engine, store, frame);
}

/// New counts a second while the mouse never rests, so that computing and drawing overlap.
double drag_rate(const FigureWidget& scatter, const std::function<void(int)>& move) {
  constexpr int kMilliseconds = 2000;
  int frames = 0;
  std::optional<std::uint64_t> shown = scatter.figure()->tallies[0].count;
  const QObject watcher;
  QObject::connect(&scatter, &QOpenGLWidget::frameSwapped, &watcher, [&] {
    const std::optional<std::uint64_t> count = scatter.figure()->tallies[0].count;
    frames += std::exchange(shown, count) != count ? 1 : 0;
  });
  QElapsedTimer clock;
  clock.start();
  for (int step = 0; clock.elapsed() < kMilliseconds; ++step) {
    move(step);
    QThread::msleep(1);
  }
  return 1e3 * frames / static_cast<double>(clock.elapsed());
}

/// From the mouse event until the real window has drawn and presented every view. Six views are the
/// usual four, a heatmap, and an isosurface that shows the selection.
void lasso_in_window(benchmark::State& state, const Target& target, bool six_views) {
  if (!test::start_qt()) {
    state.SkipWithError("skipped: there is no display");
    return;
  }
  const Cloud cloud{target.log2_points, false};
  const double floor = memory_floor(target, 8.0 * static_cast<double>(cloud.cells()));
  test::Driver ui({target.backend});
  Workbench& bench = ui.window().bench();
  bench.apply(commands::open({{"cloud"}}, cloud.dataset(six_views)));
  if (six_views) {
    ui.window().setGeometry(0, 0, 1920, 1200);
    ui.settle();
    bench.apply(commands::add_view(CorrelationState()));
    // An isosurface takes up to 2^30 cells.
    const char* variable = target.log2_points > 30 ? "z[:, :, 1536:2559]" : "z";
    bench.apply(
        commands::add_view(IsosurfaceState{.variable = variable, .level = 0, .hulls = false}));
  }
  bench.apply(lasso_at(0));
  ui.settle();
  FigureWidget& scatter = ui.view<ScatterState>();
  const auto move = [&](int step) {
    ui.move(scatter, {0.5 + 0.25 * std::cos(0.07 * step), 0.5 + 0.25 * std::sin(0.05 * step)});
  };
  const auto frame = [&](int step) {
    move(step);
    ui.settle();
    return scatter.figure()->tallies[0].count.value();
  };
  ui.press(scatter, {0.75, 0.5});
  for (const int warm_up : {-9, -6, -3}) frame(warm_up);
  state.counters["frames_a_second"] = drag_rate(scatter, move);
  frame(0);
  // Qt composes the window from its widgets, and hands it to the display.
  QElapsedTimer presenting;
  const QObject watcher;
  QObject::connect(&scatter, &QOpenGLWidget::aboutToCompose, &watcher, [&] { presenting.start(); });
  QObject::connect(&scatter, &QOpenGLWidget::frameSwapped, &watcher, [&] {
    state.counters["presents_a_frame"] += 1.0 / kFrames;
    state.counters["presenting_ms"] +=
        static_cast<double>(presenting.nsecsElapsed()) / 1e6 / kFrames;
  });
  const std::vector<Selection> before = ui.document().selections;
  measure_frames(state, cloud, floor, bench.engine(), bench.store(), frame);
  if (ui.document().selections == before) state.SkipWithError("the lasso didn't move");
  for (const View& view : ui.document().views) {
    const FigureWidget& own = *ui.window().views().panel(view.id)->figure_widget();
    if (own.visibleRegion().isEmpty()) state.SkipWithError("a view is hidden");
    if (own.figure() == nullptr) state.SkipWithError(own.message().c_str());
    state.counters["drawing_ms"] += 1e3 * own.draw_seconds();
  }
  state.counters["computing_ms"] = 1e3 * scatter.compute_seconds();
  scatter.makeCurrent();
  const auto* renderer =
      reinterpret_cast<const char*>(scatter.context()->functions()->glGetString(GL_RENDERER));
  state.SetLabel(bench.engine().status().hardware + "; " + renderer + "; " +
                 scatter.diagnostics().at(2));
  ui.release(scatter, {0.5, 0.5});
}

/// As NAME_2^N. The CPU gets just its own size.
void register_sizes(const std::string& name, const Case& run) {
  for (int log2_points = 26; log2_points <= 32; log2_points += 2) {
    for (Target target : {cpu_target(), cuda_target()}) {
      if (!target.is_device && log2_points != target.log2_points) continue;
      target.log2_points = log2_points;
      register_case(name + "_2^" + std::to_string(log2_points), kFrames, run, target);
    }
  }
}

const bool registered = [] {
  register_sizes("lasso", lasso);
  register_sizes("lasso_in_window", [](auto& s, auto& t) { lasso_in_window(s, t, false); });
  register_sizes("lasso_in_six_views", [](auto& s, auto& t) { lasso_in_window(s, t, true); });
  return true;
}();

}  // namespace
}  // namespace sounder::bench
