// What a frame costs, by counting what is told, computed and drawn.

#include <QApplication>
#include <QScreen>
#include <QTest>

#include "core/state/commands.h"
#include "tests/gui/window_test.h"
#include "tests/support/fields.h"
#include "views/widget/surfaces.h"

namespace sounder::test {
namespace {

class Frames : public WindowTest {
 protected:
  Workbench& bench() { return ui->window().bench(); }

  /// Counts the calls from now on.
  const int& count_calls(Topics topics) {
    int& calls = calls_.emplace_back(-1);
    bench().observe(&observer_, topics, [&calls] { ++calls; });
    return calls;
  }

  void open_small_cube() {
    const Grid grid{{make_axis("level", 8, Role::z), make_axis("row", 20, Role::y),
                     make_axis("column", 30, Role::x)}};
    const auto field = [&](const char* name, int seed) {
      return memory_field({name, grid}, random_values<float>(8 * 20 * 30, seed, 0, 1, 0));
    };
    bench().apply(commands::open(
        {{"cube.nc"}}, std::make_shared<Dataset>(make_dataset({field("a", 1), field("b", 2)}))));
    ui->settle();
  }

 private:
  std::deque<int> calls_;
  QObject observer_;
};

TEST_F(Frames, TheScreenShowsEachViewAndItsControls) {
  open_small_cube();
  ui->choose({"View", "New Isosurface"});
  for (const QWidget* widget : QApplication::allWidgets())
    EXPECT_FALSE(widget->inherits("QOpenGLWidget"));
  const auto on_screen = [&](const QWidget& widget) {
    const QPoint corner = widget.mapToGlobal(QPoint());
    return widget.screen()
        ->grabWindow(0, corner.x(), corner.y(), widget.width(), widget.height())
        .toImage()
        .convertToFormat(QImage::Format_RGB32);
  };
  if (on_screen(ui->window()).isNull()) GTEST_SKIP() << "this display can't be photographed";
  for (const View& view : ui->document().views) {
    ViewPanel& panel = *ui->window().views().panel(view.id);
    FigureWidget& figure = *panel.figure_widget();
    EXPECT_TRUE(QTest::qWaitFor([&] { return on_screen(figure) == figure.picture(); }, 20'000));
    auto& button = ui->find<QWidget>("export", &panel);
    EXPECT_EQ(on_screen(button).pixel(0, 0), button.palette().window().color().rgb());
  }
}

TEST_F(Frames, ADragWakesNoControlAndDrawsNoAxisOrCoastAgain) {
  ui->open(sample_path("coads_climatology.cdf"));
  FigureWidget& scatter = ui->view<ScatterState>();
  FigureWidget& map = ui->view<SliceState>();
  const Window shown = scatter.placement().window;
  const auto at = [&](double x, double y) {
    return Point{std::lerp(shown.x.low, shown.x.high, x), std::lerp(shown.y.low, shown.y.high, y)};
  };
  ui->press(scatter, at(0.1, 0.1));
  for (const Point& corner : {at(0.9, 0.1), at(0.9, 0.6)}) ui->move(scatter, corner);
  ui->settle();
  const int& of_controls = count_calls(Topic::settings | Topic::indices | Topic::figures);
  const int& of_brushes = count_calls(Topic::brushes);
  const std::pair parts(map.part_drawings(), scatter.part_drawings());
  const QImage before = map.picture();
  for (const double x : {0.9, 0.5, 0.1}) {
    ui->move(scatter, at(x, 0.9));
    ui->settle();
  }
  EXPECT_EQ(of_brushes, 3);
  EXPECT_EQ(of_controls, 0);
  EXPECT_NE(map.picture(), before);
  EXPECT_EQ(std::pair(map.part_drawings(), scatter.part_drawings()), parts);
  ui->release(scatter, at(0.1, 0.9));
  EXPECT_GT(of_controls, 0);
}

TEST_F(Frames, ZoomingOrPointingAtOneViewLeavesTheOthersAlone) {
  open_small_cube();
  FigureWidget& scatter = ui->view<ScatterState>();
  const FigureWidget& histogram = ui->view<HistogramState>();
  const Figure* figure = histogram.figure();
  const int drawings = histogram.drawings();
  const int axes = scatter.part_drawings();
  ui->wheel(scatter, {0.5, 0.5}, 2);
  ui->move(scatter, {0.5, 0.5});
  ui->settle();
  EXPECT_GT(scatter.part_drawings(), axes);
  EXPECT_FALSE(scatter.probe_lines().empty());
  EXPECT_EQ(histogram.figure(), figure);
  EXPECT_EQ(histogram.drawings(), drawings);
}

TEST_F(Frames, AnUntouchedWindowDoesNothing) {
  open_small_cube();
  ui->choose({"View", "New Isosurface"});
  ui->choose({"View", "New Volume"});
  const auto sleep = [](int ms) {
    QEventLoop loop;
    QTimer::singleShot(ms, &loop, &QEventLoop::quit);
    loop.exec();
  };
  struct Counter : QObject {
    bool eventFilter(QObject* watched, QEvent* event) override {
      const QEvent::Type type = event->type();
      const bool is_work = type == QEvent::Timer || type == QEvent::Paint ||
                           type == QEvent::UpdateRequest || type == QEvent::MetaCall;
      const std::string name = watched->metaObject()->className();
      if (is_work && name != "QSingleShotTimer" && name != "QEventLoop") busy.insert(name);
      return false;
    }
    std::set<std::string> busy;
  } counter;
  qApp->installEventFilter(&counter);
  // The copy against a crash is written once, a few seconds after the last change.
  for (int attempt = 0; attempt < 6 && (attempt == 0 || !counter.busy.empty()); ++attempt) {
    counter.busy.clear();
    sleep(1500);
  }
  EXPECT_THAT(counter.busy, testing::IsEmpty());
  const int frames = bench().surfaces().totals().frames;
  sleep(500);
  EXPECT_EQ(bench().surfaces().totals().frames, frames);
  EXPECT_TRUE(bench().idle());
}

}  // namespace
}  // namespace sounder::test
