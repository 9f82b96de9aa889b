// Drags that select a range: a period in a series, and values in the histogram of one field.

#include <QComboBox>

#include "core/state/commands.h"
#include "tests/gui/window_test.h"

namespace sounder::test {
namespace {

class Ranges : public WindowTest {
 protected:
  const Brush& brush() { return std::get<Brush>(ui->document().selections.at(0).steps.at(0).test); }

  /// The series' curve of the first selection.
  Polyline selected_curve() {
    for (const Curve& curve : ui->view<SeriesState>().figure()->curves) {
      if (curve.color == ui->document().selections.at(0).color) return curve.lines.back();
    }
    return {};
  }
};

TEST_F(Ranges, ADragInASeriesSelectsAPeriodThatCanBeMoved) {
  open_plots(sample_path("coads_climatology.cdf"));
  ui->choose({"View", "New Series"});
  FigureWidget& series = ui->view<SeriesState>();
  const Polyline all = series.figure()->curves.back().lines.back();
  ASSERT_EQ(all.size(), 12U);
  const double month = all[1].x - all[0].x;
  const double height = all[0].y;

  ui->drag(series, {{all[2].x - month / 2, height}, {all[4].x + month / 2, height}});
  EXPECT_EQ(brush().y, "");
  ASSERT_EQ(selected_curve().size(), 3U);
  EXPECT_EQ(selected_curve()[0].x, all[2].x);
  EXPECT_NEAR(selected_curve()[0].y, all[2].y, 1e-6);
  EXPECT_EQ(count_in<SliceState>(), 0U);

  ui->drag(series, {{all[3].x, height}, {all[8].x, height}});
  ASSERT_EQ(selected_curve().size(), 3U);
  EXPECT_EQ(selected_curve()[0].x, all[7].x);

  // A click moves the time slider, here into the period.
  ui->drag(series, {{all[8].x, height}});
  EXPECT_GT(count_in<SliceState>(), 5000U);
}

TEST_F(Ranges, ASeriesFollowsALassoAndGivesItsArea) {
  open_plots(sample_path("coads_climatology.cdf"));
  ui->choose({"View", "New Series"});
  ui->drag(ui->view<SliceState>(), {{180, -10}, {220, -10}, {220, 10}, {180, 10}});
  EXPECT_THAT(selected_curve().at(5).y, testing::DoubleNear(28, 1));
  auto& summary = ui->find<QComboBox>("summary");
  summary.setCurrentText("Volume or area");
  Q_EMIT summary.activated(summary.currentIndex());
  ui->settle();
  const double box = 40 * 20 * 111.2e3 * 111.2e3;
  EXPECT_NEAR(selected_curve().at(5).y / box, 1, 0.1);

  ui->click(ui->find<QWidget>("export", &ui->panel<SeriesState>()));
  ui->answer_file_dialog(folder / "area.csv");
  EXPECT_THAT(read_file(folder / "area.csv"),
              testing::StartsWith("TIME,area (m2),Selection 1: area (m2)\n0000-01-16"));
}

TEST_F(Ranges, ADragInTheHistogramOfOneFieldSelectsItsValues) {
  open_plots(levitus);
  ui->type(ui->find<QWidget>("x", &ui->panel<HistogramState>()), "TEMP");
  ui->type(ui->find<QWidget>("y", &ui->panel<HistogramState>()), "none");
  FigureWidget& histogram = ui->view<HistogramState>();
  const double height = histogram.figure()->extent.y.high / 2;
  const std::vector<float> temp = levitus_values("TEMP");
  const auto within_brush = [&] {
    return std::ranges::count_if(temp, [&](float t) {
      return t >= static_cast<float>(brush().points[0].x) &&
             t <= static_cast<float>(brush().points[1].x);
    });
  };
  ui->drag(histogram, {{10, height}, {15, height}});
  EXPECT_NEAR(brush().points[0].x, 10, 0.2);
  expect_count_everywhere(within_brush());
  ui->drag(histogram, {{12, height}, {22, height}});
  EXPECT_NEAR(brush().points[1].x, 25, 0.3);
  expect_count_everywhere(within_brush());
}

}  // namespace
}  // namespace sounder::test
