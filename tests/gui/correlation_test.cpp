#include <QCheckBox>
#include <QSlider>
#include <QTreeWidget>

#include "core/base/text.h"
#include "tests/gui/window_test.h"

namespace sounder::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::StartsWith;

class Correlation : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (ui) open_plots(sample_path("coads_climatology.cdf"));
  }

  void go_to_step(const QString& axis, int step) {
    ui->find<QSlider>("slider " + axis).setValue(step);
    ui->settle();
  }
};

TEST_F(Correlation, HeatmapFollowsTheBrushAndAClickPlotsItsPair) {
  ui->choose({"View", "New Correlation Heatmap"});
  FigureWidget& heatmap = ui->view<CorrelationState>();
  const Point sst_and_air{0.5, 1.5};
  EXPECT_LT(Driver::color_at(heatmap, {0.15, 1.15}).blue(), 80);
  ui->drag(heatmap, {{0.5, 6.5}});
  EXPECT_EQ(ui->document().first<ScatterState>()->y, "SLP");
  EXPECT_EQ(ui->document().first<HistogramState>()->y, "SLP");
  ui->drag(heatmap, {sst_and_air});

  // While the button is still down.
  FigureWidget& scatter = ui->view<ScatterState>();
  ui->key({"B"});
  ui->press(scatter, {20, 20});
  ui->move(scatter, {22, 22});
  ui->settle();
  EXPECT_GT(Driver::color_at(heatmap, {0.15, 1.15}).blue(), 80);
  ui->release(scatter, {22, 22});
  ui->move(heatmap, sst_and_air);
  ui->settle();
  EXPECT_THAT(heatmap.probe_lines(),
              Contains(HasSubstr(" over " + format_count(count_in<ScatterState>()) + " cells")));

  ui->click(ui->find<QWidget>("export", &ui->panel<CorrelationState>()));
  ui->answer_file_dialog(folder / "r.csv");
  EXPECT_THAT(read_file(folder / "r.csv"), StartsWith("variable,SST,AIRT,"));
}

TEST_F(Correlation, ChoosingARankedVariableShowsItAndTheReferenceCanBeHeld) {
  ui->choose({"View", "New Time–Frequency View"});
  auto& table = ui->find<QTreeWidget>("ranking");
  FigureWidget& view = ui->view<LagState>();
  ASSERT_EQ(table.topLevelItemCount(), 6);
  EXPECT_EQ(table.topLevelItem(0)->text(0), "AIRT");
  EXPECT_THAT(view.figure()->title, StartsWith("AIRT against SST"));
  table.setCurrentItem(table.topLevelItem(1));
  ui->settle();
  EXPECT_THAT(view.figure()->title, StartsWith(table.topLevelItem(1)->text(0).toStdString()));

  go_to_step("TIME", 6);
  const double in_step = table.topLevelItem(0)->text(1).toDouble();
  go_to_step("TIME", 0);
  ui->find<QCheckBox>("held step").click();
  go_to_step("TIME", 6);
  EXPECT_LT(table.topLevelItem(0)->text(1).toDouble(), in_step - 1);
  ASSERT_TRUE(view.figure()->below);
  EXPECT_THAT(view.figure()->below->title, HasSubstr("held at January"));
}

TEST_F(Correlation, PlanktonAgainstNutrientsOfARealModelMonthByMonth) {
  const std::string cesm = real_data_path("ocean/CESM_BGC_coarse_global_clim.nc");
  if (cesm.empty()) GTEST_SKIP() << "the collection of real data is absent";
  ui->open(cesm);
  ui->choose({"View", "New Correlation Heatmap"});
  ui->drag(ui->view<CorrelationState>(), {{16.5, 17.5}});
  FigureWidget& scatter = ui->view<ScatterState>();
  ASSERT_THAT(scatter.figure()->title, StartsWith("diatC against SiO3 in January"));
  ui->key({"B"});
  ui->drag(scatter, {{8, 5}, {30, 13}});
  const std::uint64_t january = count_in<ScatterState>();
  EXPECT_EQ(count_in<CorrelationState>(), january);
  EXPECT_EQ(count_in<SliceState>(), january);
  go_to_step("month", 6);
  EXPECT_NE(count_in<ScatterState>(), january);
  EXPECT_EQ(count_in<CorrelationState>(), count_in<ScatterState>());
}

}  // namespace
}  // namespace sounder::test
