#include <QEvent>
#include <QLineEdit>
#include <QSlider>
#include <QTreeWidget>

#include "tests/gui/window_test.h"
#include "tests/support/levitus.h"
#include "tests/support/reference.h"

namespace sounder::test {
namespace {

/// Warm and salty water, with a dent.
const std::vector<Point> subtropics{{34.9, 17}, {38.5, 16}, {38.8, 27.5}, {36.9, 24}, {35.1, 28}};

class Brushing : public WindowTest {
 protected:
  template <class Test>
  std::uint64_t count_if(Test test) const {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < salt.size(); ++i) count += test(salt[i], temp[i]) ? 1 : 0;
    return count;
  }
  std::uint64_t count_inside(const std::vector<Point>& polygon) const {
    return count_if([&](float s, float t) { return reference_inside(polygon, s, t); });
  }

  const std::vector<float> salt = levitus_values("SALT");
  const std::vector<float> temp = levitus_values("TEMP");
};

bool in_box(const std::vector<Point>& corners, float x, float y) {
  return x >= static_cast<float>(corners[0].x) && x <= static_cast<float>(corners[1].x) &&
         y >= static_cast<float>(corners[0].y) && y <= static_cast<float>(corners[1].y);
}

TEST_F(Brushing, AFrameOfADragRepaintsNoPanelThatStaysTheSame) {
  class Paints final : public QObject {
   public:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
      count += event->type() == QEvent::Paint ? 1 : 0;
      return false;
    }
    int count = 0;
  };
  open_plots(levitus);
  FigureWidget& scatter = ui->view<ScatterState>();
  ui->drag(scatter, subtropics);
  ui->press(scatter, {36, 20});
  ui->move(scatter, {35.5, 19});
  ui->settle();
  Paints list;
  ui->find<QTreeWidget>("selections").viewport()->installEventFilter(&list);
  const std::uint64_t before = count_in<ScatterState>();
  ui->move(scatter, {35, 18});
  ui->settle();
  EXPECT_NE(count_in<ScatterState>(), before);
  EXPECT_EQ(list.count, 0);
  ui->release(scatter, {35, 18});
}

TEST_F(Brushing, ALassoOnLevitusShowsInEveryView) {
  ui->choose({"File", "Open…"});
  ui->answer_file_dialog(levitus);
  ui->choose({"View", "Show All"});
  FigureWidget& scatter = ui->view<ScatterState>();
  ASSERT_EQ(scatter.figure()->x.label, "SALINITY (PPT)");
  ASSERT_EQ(scatter.figure()->y.label, "TEMPERATURE (DEG C)");

  std::vector<Point> polygon{ui->move(scatter, subtropics[0])};
  ui->press(scatter, subtropics[0]);
  for (std::size_t i = 1; i < subtropics.size(); ++i) {
    polygon.push_back(ui->move(scatter, subtropics[i]));
    ui->settle();
    expect_count_everywhere(count_inside(polygon));  // while the button is still down
  }
  ui->release(scatter, subtropics.back());
  ASSERT_GT(count_inside(polygon), 10'000U);
  expect_count_everywhere(count_inside(polygon));

  // In the open sea, away from coastlines and graticule.
  int lit = 0;
  const std::vector<Point> places{{320.5, 25.5}, {335.5, -20.5}, {230.5, -22.5}, {95.5, -33.5},
                                  {200.5, 45.5}, {220.5, -52.5}, {160.5, 8.5},   {85.5, -8.5}};
  for (const Point& place : places) {
    const int cell = levitus_cell(place.x, place.y);
    const bool expected = reference_inside(polygon, salt[cell], temp[cell]);
    EXPECT_EQ(highlighted(place), expected) << place.x << ", " << place.y;
    lit += expected ? 1 : 0;
  }
  EXPECT_THAT(lit,
              testing::AllOf(testing::Ge(2), testing::Le(6)));  // both kinds of place were seen

  ui->key({"Ctrl+Z"});
  EXPECT_TRUE(scatter.figure()->tallies.empty());
  ui->key({"Ctrl+Shift+Z"});
  expect_count_everywhere(count_inside(polygon));
}

TEST_F(Brushing, ALassoOnAnEnviCubeShowsInEveryView) {
  // Vegetation on the left, soil on the right; interleaved by line.
  constexpr int kSide = 40;
  std::vector<std::int16_t> cube;
  cube.reserve(kSide * 4 * kSide);
  const auto value = [](int band, int row, int column) {
    const std::array<int, 4> spectrum =
        column < kSide / 2 ? std::array{300, 700, 400, 4500} : std::array{1200, 1800, 2400, 2900};
    return static_cast<std::int16_t>(spectrum.at(band) +
                                     (row * 37 + column * 91 + band * row * 13) % 400);
  };
  for (int n = 0; n < kSide * 4 * kSide; ++n)
    cube.push_back(value(n / kSide % 4, n / kSide / 4, n % kSide));
  write_file(folder / "scene.img", {reinterpret_cast<const char*>(cube.data()), cube.size() * 2});
  write_file(folder / "scene.hdr",
             "ENVI\nsamples = 40\nlines = 40\nbands = 4\nheader offset = 0\ndata type = "
             "2\ninterleave = bil\n"
             "byte order = 0\nwavelength units = nm\nwavelength = {470, 550, 660, 860}\n");
  ui->choose({"File", "Open…"});
  ui->answer_file_dialog(folder / "scene.hdr");
  ASSERT_TRUE(ui->document().first<SliceState>()->composite);
  ASSERT_EQ(ui->document().first<ScatterState>()->x, "b3");

  const auto polygon =
      ui->drag(ui->view<ScatterState>(), {{380, 4450}, {1300, 4400}, {1200, 4800}, {390, 4850}});
  std::uint64_t expected = 0;
  for (int n = 0; n < kSide * kSide; ++n) {
    const int row = n / kSide;
    const int column = n % kSide;
    const bool inside =
        reference_inside<float>(polygon, value(2, row, column), value(3, row, column));
    expected += inside ? 1 : 0;
    if (n % 97 == 0) {
      EXPECT_EQ(highlighted({1.0 * column, 1.0 * row}), inside) << n;
    }
  }
  ASSERT_THAT(expected, testing::AllOf(testing::Gt(400U), testing::Lt(800U)));
  expect_count_everywhere(expected);
}

TEST_F(Brushing, ShapesCombineAcrossViewsAndCanBeMoved) {
  open_plots(levitus);
  FigureWidget& scatter = ui->view<ScatterState>();
  ui->key({"B"});
  auto first = ui->drag(scatter, {{30, 5}, {37, 20}});
  const auto added = ui->drag(ui->view<HistogramState>(), {{33, 24}, {38, 28}}, Qt::ShiftModifier);
  const auto both_boxes = [&](float s, float t) {
    return in_box(first, s, t) || in_box(added, s, t);
  };
  expect_count_everywhere(count_if(both_boxes));

  const auto moved = ui->drag(scatter, {{32, 10}, {33, 7}});
  for (Point& corner : first)
    corner = {corner.x + (moved[1].x - moved[0].x), corner.y + (moved[1].y - moved[0].y)};
  expect_count_everywhere(count_if(both_boxes));

  const auto cut = ui->drag(scatter, {{34.5, 0}, {39, 26}}, Qt::ControlModifier);
  const auto remains = [&](float s, float t) { return both_boxes(s, t) && !in_box(cut, s, t); };
  expect_count_everywhere(count_if(remains));

  // An ellipse on the map takes whole water columns.
  ui->key({"E"});
  const auto oval = ui->drag(ui->view<SliceState>(), {{140, -40}, {260, 50}},
                             Qt::ShiftModifier | Qt::ControlModifier);
  std::uint64_t expected = 0;
  for (int i = 0; i < static_cast<int>(salt.size()); ++i) {
    const int row = i / 360 % 180;
    const double u = (2 * (20.5 + i % 360) - oval[0].x - oval[1].x) / (oval[1].x - oval[0].x);
    const double v = (2 * (row - 89.5) - oval[0].y - oval[1].y) / (oval[1].y - oval[0].y);
    expected += remains(salt[i], temp[i]) && u * u + v * v <= 1 ? 1 : 0;
  }
  expect_count_everywhere(expected);
}

TEST_F(Brushing, EscapeTakesADragBack) {
  ui->open(levitus);
  FigureWidget& scatter = ui->view<ScatterState>();
  ui->press(scatter, subtropics[0]);
  for (const Point& point : subtropics) ui->move(scatter, point);
  ASSERT_EQ(ui->document().selections.size(), 1U);
  ui->key({"Esc"});
  ui->release(scatter, subtropics.back());
  EXPECT_TRUE(ui->document().selections.empty());
}

TEST_F(Brushing, TypedSelectionsHaveNamesColoursAndStatistics) {
  open_plots(levitus);
  ui->type(ui->find<QWidget>("statistics weight"), "none");
  auto& expression = ui->find<QLineEdit>("expression");
  ui->type(expression, "SALT > 34.7");
  expect_count_everywhere(count_if([](float s, float) { return s > 34.7F; }));
  ui->click(ui->find<QWidget>("plus"));
  ui->type(expression, "TEMP > 28");
  ui->find<QTreeWidget>("selections").topLevelItem(1)->setText(0, "<b>warm</b> pool");
  ui->settle();

  const std::vector<Tally>& tallies = ui->view<ScatterState>().figure()->tallies;
  ASSERT_EQ(tallies.size(), 2U);
  EXPECT_EQ(tallies[1].name, "<b>warm</b> pool");
  EXPECT_NE(tallies[1].color, tallies[0].color);
  std::vector<float> warm_salt;
  for (std::size_t i = 0; i < salt.size(); ++i) warm_salt.push_back(temp[i] > 28 ? salt[i] : NAN);
  const QTreeWidgetItem* row =
      ui->find<QTreeWidget>("statistics").findItems("SALT", Qt::MatchStartsWith).at(0);
  EXPECT_NEAR(row->text(3).toDouble(), reference_statistics(warm_salt).mean, 1e-3);

  const Document before = ui->document();
  ui->type(expression, "TMP > 28");
  EXPECT_THAT(ui->find<QLabel>("problem note", &expression).text().toStdString(),
              testing::HasSubstr("Did you mean TEMP?"));
  EXPECT_EQ(ui->document(), before);
}

TEST_F(Brushing, MovingABrushUploadsNoFieldAndDownloadsNoImage) {
  open_plots(levitus);
  const Engine& engine = ui->window().bench().engine();
  if (engine.status().backend != "cuda") GTEST_SKIP() << engine.status().fallback_reason;
  FigureWidget& scatter = ui->view<ScatterState>();
  if (scatter.diagnostics().at(2) != "pictures: by CUDA-GL interop")
    GTEST_SKIP() << scatter.diagnostics().at(2);
  ui->drag(scatter, subtropics);
  ui->press(scatter, {36, 20});
  for (int step = 1; step <= 8; ++step) {
    const Traffic before = engine.status().traffic;
    const std::uint64_t count = count_in<SliceState>();
    ui->move(scatter, {36, 20.0 - step});
    ui->settle();
    const Traffic after = engine.status().traffic;
    EXPECT_NE(count_in<SliceState>(), count);
    EXPECT_LT(after.to_device - before.to_device + after.to_host - before.to_host, 4096U);
    expect_count_everywhere(
        count_inside(std::get<Brush>(ui->document().selections[0].steps[0].test).points));
  }
  ui->release(scatter, {36, 12});
}

}  // namespace
}  // namespace sounder::test
