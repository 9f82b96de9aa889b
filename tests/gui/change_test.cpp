#include <QComboBox>
#include <QDockWidget>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTableView>
#include <QTest>

#include "core/change/definition.h"
#include "tests/gui/window_test.h"
#include "tests/support/clearing.h"

namespace sounder::test {
namespace {

using testing::HasSubstr;

class Change : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (ui) open_plots(write_clearing(folder));
  }

  std::string status() { return ui->find<QLabel>("change status").text().toStdString(); }
  QTableView& table() { return ui->find<QTableView>("change results"); }
  std::string entry(int row, int column) {
    return table().model()->index(row, column).data().toString().toStdString();
  }
  void type(const QString& control, const QString& text) {
    ui->type(ui->find<QWidget>("change " + control), text);
  }
  void pick(const QString& control, const QString& text) {
    auto& box = ui->find<QComboBox>("change " + control);
    box.setCurrentText(text);
    Q_EMIT box.activated(box.currentIndex());
    ui->settle();
  }
  void go_to_frame(Index frame) {
    ui->window().bench().apply(commands::go_to({{"time", frame}}));
    ui->settle();
  }
  template <class State>
  std::vector<Polyline> lines_of(Curve::Pen pen) {
    std::vector<Polyline> lines;
    for (const Curve& curve : ui->view<State>().figure()->curves) {
      if (curve.pen == pen) lines.insert(lines.end(), curve.lines.begin(), curve.lines.end());
    }
    return lines;
  }
};

TEST_F(Change, AChosenRegionIsZoomedToPlottedAndSelected) {
  ui->choose({"Analysis", "Change Regions"});
  type("rate", "0.7");
  EXPECT_EQ(status(), "1 region.");
  EXPECT_EQ(entry(0, 1) + " " + entry(0, 4) + " " + entry(0, 5), "2001-01-01 0.750 5×8");
  EXPECT_TRUE(lines_of<SliceState>(Curve::Pen::mark).empty());

  QTest::mouseClick(table().viewport(), Qt::LeftButton, {}, {8, 8});
  ui->settle();
  const std::vector<Polyline> boxes = lines_of<SliceState>(Curve::Pen::mark);
  ASSERT_EQ(boxes.size(), 2U);  // and a dot for its rank
  EXPECT_NEAR(boxes[0][0].x, 179.6, 1e-9);
  EXPECT_NEAR(boxes[0][2].y, 48.5, 1e-9);
  const Figure& slice = *ui->view<SliceState>().figure();
  EXPECT_LT(slice.window.x.span() * slice.window.y.span(), 0.9 * 6 * 4);
  EXPECT_EQ(count_in<SliceState>(), 40U);
  EXPECT_EQ(count_in<HistogramState>(), 40U);
  EXPECT_THAT(ui->view<ProfileState>().figure()->title, HasSubstr("in the region"));
  const Polyline history = lines_of<ProfileState>(Curve::Pen::data).back();
  EXPECT_EQ(history.at(2).y, 8000);
  EXPECT_EQ(history.at(3).y, 2000);

  ui->find<QPushButton>("change export").menu()->actions().at(0)->trigger();
  ui->settle();
  ui->answer_file_dialog(folder / "r.csv");
  EXPECT_THAT(read_file(folder / "r.csv"), HasSubstr("\n2,3,10,14,20,27,0.75,"));
}

TEST_F(Change, TheTableSortsAndTheDockFollowsUndo) {
  ui->choose({"Analysis", "Change Regions"});
  type("rate", "0.1");
  EXPECT_THAT(status(), HasSubstr("that don't overlap"));
  ui->click(ui->find<QWidget>("change distinct"));
  const int last = table().model()->rowCount() - 1;
  ASSERT_GT(last, 10);
  table().horizontalHeader()->setSortIndicator(4, Qt::DescendingOrder);
  ui->settle();
  EXPECT_GT(std::stod(entry(0, 4)), std::stod(entry(last, 4)));
  type("rate", "1.5");
  EXPECT_THAT(status(), HasSubstr("can never be met"));
  EXPECT_EQ(table().model()->rowCount(), 0);
  EXPECT_EQ(ui->view<SliceState>().figure()->summary, "2,400 cells");

  auto& dock = ui->find<QDockWidget>("Change");
  dock.close();
  ui->settle();
  EXPECT_EQ(change::settings_of(ui->document()).method, change::Settings::Method::none);
  ui->key(QKeySequence::Undo);
  EXPECT_TRUE(dock.isVisible());
}

TEST_F(Change, PathsFollowTheTimeSlider) {
  ui->choose({"Analysis", "Abrupt Paths"});
  pick("path direction", "Decreases");
  type("sameness", "1");
  EXPECT_THAT(status(), HasSubstr("40 paths"));
  const auto is_marked = [&] {
    return Driver::color_at(ui->view<SliceState>(), {179.75, 48.85}) == to_color(kMarkColor);
  };
  EXPECT_FALSE(is_marked());
  go_to_frame(2);
  EXPECT_TRUE(is_marked());
  pick("along", "x");
  EXPECT_TRUE(lines_of<SliceState>(Curve::Pen::mark).empty());
  go_to_frame(4);
  EXPECT_EQ(lines_of<SliceState>(Curve::Pen::mark).size(), 2U * 5);  // a line and a dot each
}

TEST_F(Change, TheTrendOfACompositeIsAFieldLikeAnyOther) {
  ui->choose({"Analysis", "Trend"});
  pick("composite", "Each year");
  EXPECT_THAT(status(), HasSubstr("Of 2,400 cells, 0 rise and 0 fall"));
  EXPECT_EQ(ui->view<SliceState>().figure()->title, "trend_slope");
  EXPECT_NEAR(ui->view<SliceState>().figure()->color_bar->range.low, -3000, 10);
  ui->window().bench().apply(commands::select({Combine::replace, "trend_slope < 0"}));
  ui->settle();
  EXPECT_EQ(count_in<SliceState>(), 40U);
  type("mask", "data < 0");
  EXPECT_THAT(status(), HasSubstr("very value of data is missing"));
}

TEST_F(Change, ATrendWithoutDatesSaysWhatItsSlopesAre) {
  ui->window().opener().open({.paths = {levitus}, .roles = {{"ZAXLEVITR", Role::time}}});
  ui->settle();
  ui->choose({"Analysis", "Trend"});
  EXPECT_THAT(status(), HasSubstr("has no dates, so slopes are per unit of ZAXLEVITR"));
}

TEST_F(Change, OnAMonthlySeriesRegionsAndBreaksStartFromRealChange) {
  ui->choose({"File", "Open Sample", "Practice Vegetation"});
  if (!ui->question().isEmpty()) ui->reply("Discard");
  ui->choose({"Analysis", "Change Regions"});
  EXPECT_THAT(ui->window().messages().text().toStdString(), HasSubstr("each year's maximum"));
  EXPECT_EQ(change::settings_of(ui->document()).preparation.period,
            change::Preparation::Period::year);
  ASSERT_GE(table().model()->rowCount(), 2);
  EXPECT_LT(table().model()->rowCount(), 30);
  QTest::mouseClick(table().viewport(), Qt::LeftButton, {}, {8, 8});
  ui->settle();

  pick("composite", "None");
  ui->choose({"Analysis", "Breaks"});
  EXPECT_THAT(status(), HasSubstr("have a break with p < 0.05"));
  EXPECT_THAT(ui->view<ProfileState>().figure()->summary, HasSubstr("largest break -0."));
  EXPECT_THAT(ui->view<ProfileState>().figure()->summary, HasSubstr("p < 0.001"));
  EXPECT_EQ(lines_of<ProfileState>(Curve::Pen::mark).at(0).size(), 96);
  ui->choose({"Analysis", "Trend"});
  EXPECT_THAT(ui->view<ProfileState>().figure()->summary, HasSubstr(" ± "));
  pick("test", "Plain Mann–Kendall");
  EXPECT_EQ(ui->document().data->find("trend_low"), nullptr);
}

}  // namespace
}  // namespace sounder::test
