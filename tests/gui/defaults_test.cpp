// What the window does when nothing has been chosen.

#include <QLabel>
#include <QLineEdit>
#include <QMouseEvent>
#include <QSlider>
#include <QTest>
#include <QTreeWidget>

#include "core/state/commands.h"
#include "tests/gui/window_test.h"
#include "tests/support/levitus.h"
#include "views/figure/brush_outlines.h"

namespace sounder::test {
namespace {

using Defaults = WindowTest;

const Brush& first_brush(const Document& document) {
  return std::get<Brush>(document.selections.at(0).steps.at(0).test);
}

/// Levitus's wet cells whose centres lie in a box that is given by two corners.
std::uint64_t wet_cells_in(const std::vector<Point>& box) {
  const std::vector<float> values = levitus_values("TEMP");
  std::uint64_t count = 0;
  for (std::size_t n = 0; n < values.size(); ++n) {
    const double east = std::fmod(20.5 + static_cast<double>(n % 360) - box[0].x + 720, 360);
    const double north = -89.5 + static_cast<double>(n / 360 % 180);
    const bool inside = east <= box[1].x - box[0].x && north >= box[0].y && north <= box[1].y;
    count += inside && !std::isnan(values[n]) ? 1 : 0;
  }
  return count;
}

TEST_F(Defaults, ABrushCrossesTheSeamOfAMapThatIsCentredOnTheAtlantic) {
  open_plots(levitus);
  FigureWidget& map = ui->view<SliceState>();
  ui->type(ui->find<QLineEdit>("centre"), "30W");
  EXPECT_EQ(map.figure()->window.x, (Interval{-210, 150}));
  ui->choose({"Select", "Box"});
  const std::vector<Point> box = ui->drag(map, {{-10, -60}, {50, -40}});
  expect_count_everywhere(wet_cells_in(box));
  EXPECT_TRUE(highlighted({5, -51}));
  EXPECT_TRUE(highlighted({35, -51}));

  // On the file's own map it shows at both ends, and on another projection too.
  ui->move(map, {-150, 60});  // the values beside the pointer would cover it
  ui->type(ui->find<QLineEdit>("centre"), "200");
  EXPECT_TRUE(highlighted({365, -51}));
  EXPECT_TRUE(can_grab(first_brush(ui->document()), *map.figure(), {365, -51}));
  Figure polar = *map.figure();
  polar.map = {Projection::south_polar, 0};
  const Point corner = polar.map->forward(box[0].x, box[0].y).value();
  const Point drawn = outlines_of(first_brush(ui->document()), polar, {}).at(0).at(0);
  EXPECT_LT(std::hypot(drawn.x - corner.x, drawn.y - corner.y), 1e-9);
}

TEST_F(Defaults, ABrushEndsAtTheEdgeOfTheMapAndTheMapPansRoundTheGlobe) {
  open_plots(levitus);
  FigureWidget& map = ui->view<SliceState>();
  ui->choose({"Select", "Box"});
  const std::vector<Point> box = ui->drag(map, {{340, -60}, {392, -40}});
  expect_count_everywhere(wet_cells_in({box[0], {380, box[1].y}}));
  ui->choose({"Select", "Pan"});
  ui->press(map, {300, 0});
  ui->move(map, {200, 0});
  ui->settle();
  ui->release(map, {300, 0});  // which is now under the pointer
  EXPECT_NEAR(map.figure()->window.x.low, 120, 1);
  EXPECT_NEAR(map.figure()->window.x.span(), 360, 1e-9);
  EXPECT_EQ(map.figure()->pick({400.5, -50.5}).at("XAXLEVITR"), 20);
}

TEST_F(Defaults, StatisticsAreByVolumeAndSaySo) {
  ui->open(levitus);
  const QTreeWidgetItem* row = ui->find<QTreeWidget>("statistics").topLevelItem(1);
  ASSERT_EQ(row->text(0), "TEMP (DEG C)");
  EXPECT_NEAR(row->text(1).toDouble(), 3.865, 0.001);
  EXPECT_EQ(ui->find<QLabel>("weighting").text(), "Means by volume");
  // The north has about two fifths of the ocean's volume.
  ui->window().bench().apply(commands::select({Combine::replace, "YAXLEVITR > 0"}));
  ui->settle();
  EXPECT_THAT(ui->find<QLabel>("weighting").text().toStdString(),
              testing::MatchesRegex("4[0-3](\\.[0-9])?% by volume; means by volume"));
}

TEST_F(Defaults, ColoursHoldWhileTimeIsStepped) {
  ui->open(sample_path("coads_climatology.cdf"));
  const auto range = [&] { return ui->view<SliceState>().figure()->color_bar->range; };
  const Interval first = range();
  for (const int step : {3, 7}) {
    ui->find<QSlider>("slider TIME").setValue(step);
    ui->settle();
    EXPECT_EQ(range(), first);
  }
}

TEST_F(Defaults, ADigitChangesNoModeAndANewFileStartsWithReplace) {
  ui->open(levitus);
  const Preferences& preferences = ui->window().bench().preferences();
  ui->find<QSlider>("slider ZAXLEVITR").setFocus();
  ui->key(QKeySequence("3"));
  EXPECT_EQ(preferences.combine, Combine::replace);
  ui->key(QKeySequence("Alt+3"));
  EXPECT_EQ(preferences.combine, Combine::subtract);
  ui->open(sample_path("coads_climatology.cdf"));
  EXPECT_EQ(preferences.combine, Combine::replace);
}

TEST_F(Defaults, EveryPositionOfThePointerCountsWhenManyComeAtOnce) {
  EXPECT_FALSE(QCoreApplication::testAttribute(Qt::AA_CompressHighFrequencyEvents));
  ui->open(levitus);
  FigureWidget& scatter = ui->view<ScatterState>();
  const Point middle = scatter.placement().to_screen({30, 14});
  ui->press(scatter, scatter.placement().to_data({middle.x + 60, middle.y}));
  int changes = -1;
  QObject counter;
  ui->window().bench().observe(&counter, Topic::brushes, [&] { ++changes; });
  constexpr int kMoves = 60;
  for (int n = 1; n <= kMoves; ++n) {
    const QPointF at(middle.x + 60 * std::cos(0.1 * n), middle.y + 60 * std::sin(0.1 * n));
    QMouseEvent move(QEvent::MouseMove, at, scatter.mapToGlobal(at), {}, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&scatter, &move);
  }
  ui->settle();
  EXPECT_EQ(changes, 1);
  EXPECT_EQ(first_brush(ui->document()).points.size(), kMoves + 1U);
  ui->release(scatter, {30, 14});
}

}  // namespace
}  // namespace sounder::test
