#include <QComboBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QSlider>
#include <QTest>
#include <QTreeWidget>

#include "core/data/color_maps.h"
#include "core/state/formulas.h"
#include "tests/gui/window_test.h"
#include "tests/support/levitus.h"
#include "views/figure/ticks.h"

namespace sounder::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Views : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (ui) open_plots(levitus);
  }

  template <class State>
  void pick(const QString& control, const QString& text) {
    auto& box = ui->find<QComboBox>(control, &ui->panel<State>());
    box.setCurrentText(text);
    Q_EMIT box.activated(box.currentIndex());
    ui->settle();
  }
  template <class State>
  void type(const QString& control, const QString& text) {
    ui->type(ui->find<QWidget>(control, &ui->panel<State>()), text);
  }

  const std::vector<float> temp = levitus_values("TEMP");
};

TEST_F(Views, TheMapIsNorthUpInTheColoursOfItsBarWithLandClear) {
  FigureWidget& slice = ui->view<SliceState>();
  EXPECT_LT(slice.placement().to_screen({200, 60}).y, slice.placement().to_screen({200, 0}).y);
  EXPECT_EQ(Driver::color_at(slice, {95, 45}), Theme::light().ground);

  pick<SliceState>("map", "hsv");
  type<SliceState>("low", "-2");
  type<SliceState>("high", "30");
  for (const Point place : {Point{160.5, 8.5}, Point{220.5, -52.5}}) {
    const double hue = 240 - 240 * (temp[levitus_cell(place.x, place.y)] + 2) / 32;
    EXPECT_NEAR(Driver::color_at(slice, place).hsvHue(), hue, 4);
  }
  const Placement where = slice.placement();
  const Point bar_top = where.to_data({where.plot.right() + kBarGap + 5, where.plot.y + 1});
  EXPECT_NEAR(Driver::color_at(slice, bar_top).hsvHue(), 0, 4);
}

TEST_F(Views, AClickPlotsTheProfileAndPlacesTheSectionWithDepthDown) {
  FigureWidget& slice = ui->view<SliceState>();
  ui->wheel(slice, {330.5, 30.5}, 10);
  ui->drag(slice, {{330.5, 30.5}});
  EXPECT_TRUE(ui->document().selections.empty());
  const Figure& profile = *ui->view<ProfileState>().figure();
  EXPECT_EQ(profile.curves[0].lines.back().at(5),
            (Point{temp[5 * 64800 + levitus_cell(330.5, 30.5)], 75}));
  EXPECT_GT(profile.window.y.low, profile.window.y.high);

  ui->move(slice, {331.5, 31.5});
  ui->settle();
  EXPECT_THAT(slice.probe_lines(),
              Contains("TEMP: " + format_value(temp[levitus_cell(331.5, 31.5)]) + " DEG C"));

  pick<SliceState>("plane", "Section x–z");
  EXPECT_THAT(slice.figure()->title, HasSubstr("30.5"));
  EXPECT_EQ(slice.figure()->window.y, (Interval{5000, 0}));
  ui->move(slice, {330.5, 1000});
  ui->settle();
  EXPECT_THAT(slice.probe_lines(), Contains("cell [310, 13]"));
}

TEST_F(Views, AllFollowTheSlidersAndPlay) {
  auto& slider = ui->find<QSlider>("slider ZAXLEVITR");
  for (int step = 0; step < 6; ++step) QTest::keyClick(&slider, Qt::Key_Right);
  ui->click(ui->find<QWidget>("all ZAXLEVITR"));
  EXPECT_EQ(ui->view<SliceState>().figure()->title, "TEMP at 100 m");
  EXPECT_EQ(ui->view<ScatterState>().figure()->title, "TEMP against SALT at 100 m");
  EXPECT_EQ(ui->view<HistogramState>().figure()->summary, ui->view<SliceState>().figure()->summary);

  ui->click(ui->find<QWidget>("play ZAXLEVITR"));
  EXPECT_TRUE(QTest::qWaitFor([&] { return slider.value() >= 8; }, 60'000));
}

TEST_F(Views, ASliderSpansAndPlaysOnlyTheKeptIndices) {
  ui->window().bench().apply({"Cut", [](Document& own) { own.cuts["ZAXLEVITR"] = {2, 4}; }});
  auto& slider = ui->find<QSlider>("slider ZAXLEVITR");
  EXPECT_EQ(slider.minimum(), 2);
  EXPECT_EQ(slider.maximum(), 5);
  slider.setValue(5);
  ui->settle();
  ui->click(ui->find<QWidget>("play ZAXLEVITR"));
  EXPECT_TRUE(QTest::qWaitFor([&] { return slider.value() == 2; }, 60'000));
  ui->window().bench().store().undo();
  EXPECT_EQ(ui->find<QSlider>("slider ZAXLEVITR").maximum(), 19);
}

TEST_F(Views, ZoomingBinsTheScatterAfresh) {
  FigureWidget& scatter = ui->view<ScatterState>();
  const Figure before = *scatter.figure();
  ui->wheel(scatter, {34.7, 2}, 12);
  EXPECT_LT(scatter.figure()->window.x.span(), before.window.x.span() / 10);
  EXPECT_LT(scatter.figure()->color_bar->range.high, before.color_bar->range.high / 4);
  ui->choose({"View", "Show All"});
  EXPECT_EQ(scatter.figure()->window, before.window);
}

TEST_F(Views, TakeExpressionsAThirdFieldAndTheMostBins) {
  type<ScatterState>("x", "sigma0(SALT, TEMP)");
  type<ScatterState>("color", "z");
  EXPECT_EQ(ui->view<ScatterState>().figure()->x.label, "sigma0(SALT, TEMP) (kg m-3)");
  EXPECT_EQ(ui->view<ScatterState>().figure()->color_bar->range, (Interval{0, 5000}));
  type<HistogramState>("x bins", "4096");
  type<HistogramState>("y bins", "4096");
  EXPECT_EQ(ui->document().first<HistogramState>()->y_bins, 4096);
  EXPECT_EQ(ui->view<HistogramState>().figure()->summary, "718,725 cells");
}

TEST_F(Views, OneMenuChoiceGivesAVolumeWeightedDiagram) {
  ui->choose({"View", "New Temperature–Salinity Diagram"});
  const Figure& diagram =
      *ui->window().views().panel(ui->document().views.back().id)->figure_widget()->figure();
  EXPECT_EQ(diagram.color_bar->label, "volume (m³) per bin");
  EXPECT_THAT(diagram.curves, Contains(testing::Field(&Curve::label, "26")));
}

TEST_F(Views, ABrushOnAPolarMapSelectsWhatLiesUnderIt) {
  pick<SliceState>("projection", "South polar stereographic");
  ui->key({"E"});
  // Stereographic: latitude 60° lies 2 tan(15°) radians from the pole.
  const double radius = 2 * std::tan(M_PI / 12) * 180 / M_PI;
  ui->drag(ui->view<SliceState>(), {{-radius, -radius}, {radius, radius}});
  const auto south_of = [&](double latitude) {
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < temp.size(); ++i) {
      count += static_cast<int>(i / 360 % 180) - 89.5 < latitude && !std::isnan(temp[i]) ? 1 : 0;
    }
    return count;
  };
  EXPECT_THAT(count_in<ScatterState>(),
              testing::AllOf(testing::Ge(south_of(-61)), testing::Le(south_of(-59))));
}

TEST_F(Views, FloatCloseAndComeBackInTheDark) {
  auto& dock = ui->find<QDockWidget>(QString("view %1").arg(ui->panel<SliceState>().view()));
  dock.setFloating(true);
  ui->choose({"View", "Theme", "Dark"});
  EXPECT_EQ(Driver::color_at(ui->view<SliceState>(), {95, 45}), Theme::dark().ground);
  dock.close();
  ui->settle();
  EXPECT_EQ(ui->document().first<SliceState>(), nullptr);
  ui->choose({"Edit", "Undo Close View"});
  EXPECT_EQ(ui->view<SliceState>().figure()->title, "TEMP at 0 m");
}

TEST_F(Views, TheSearchForAVariableOutlastsANewField) {
  ui->find<QLineEdit>("variable search").setText("sal");
  ui->window().bench().apply(commands::add_formulas({{"heat", "4 * TEMP"}}));
  EXPECT_EQ(ui->find<QLineEdit>("variable search").text(), "sal");
  const auto& list = ui->find<QTreeWidget>("variables");
  EXPECT_FALSE(list.findItems("SALT", Qt::MatchExactly | Qt::MatchRecursive).at(0)->isHidden());
  EXPECT_TRUE(list.findItems("heat", Qt::MatchExactly | Qt::MatchRecursive).at(0)->isHidden());
}

}  // namespace
}  // namespace sounder::test
