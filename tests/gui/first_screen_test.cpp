// Layouts, the bulk of the data, boxes that take text, and panels that come and go.

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QTest>
#include <QTreeWidget>

#include <fstream>

#include "app/window/menu_maker.h"
#include "core/base/text.h"
#include "core/state/commands.h"
#include "tests/gui/window_test.h"
#include "tests/support/levitus.h"

namespace sounder::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FirstScreen : public WindowTest {
 protected:
  std::vector<std::string> titles() {
    std::vector<std::string> all;
    for (const View& view : ui->document().views)
      all.push_back(
          ui->find<QDockWidget>(QString("view %1").arg(view.id)).windowTitle().toStdString());
    return all;
  }
  void perform(const std::string& line) {
    do_command(ui->window().bench(), line);
    ui->settle();
  }
  static std::string problem_at(QWidget& box) {
    const auto* note = box.findChild<QLabel*>("problem note");
    return note != nullptr && note->isVisible() ? note->text().toStdString() : "";
  }
  /// As from the keyboard, whose keys go to a list that is open.
  void press_keys(QWidget& box, const QString& text, std::initializer_list<Qt::Key> then) {
    const auto target = [&] {
      return QApplication::activePopupWidget() != nullptr ? QApplication::activePopupWidget()
                                                          : &box;
    };
    for (const QChar letter : text) QTest::keyClicks(target(), letter);
    for (const Qt::Key key : then) QTest::keyClick(target(), key);
    ui->settle();
  }
  /// 8 × 8 pixels in 12 bands, at 400, 500, … nm. One steps backwards, which gives a notice.
  std::string small_cube() {
    std::vector<float> values(std::size_t{8} * 8 * 12);
    for (std::size_t n = 0; n < values.size(); ++n) values[n] = static_cast<float>(n * n % 97);
    std::ofstream(folder / "cube.img", std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()), std::ssize(values) * 4);
    std::ofstream(folder / "cube.hdr")
        << "ENVI\nsamples = 8\nlines = 8\nbands = 12\ndata type = 4\ninterleave = bsq\n"
           "byte order = 0\nwavelength units = nm\n"
           "wavelength = {400, 500, 600, 700, 800, 900, 1000, 1100, 1200, 1300, 1250, 1500}\n";
    return folder / "cube.img";
  }

  const std::string coads = sample_path("coads_climatology.cdf");
};

TEST_F(FirstScreen, SuitsTheFileAndNamesItsViews) {
  ui->open(levitus);
  EXPECT_THAT(titles(), ElementsAre("TEMP at 0 m", "TEMP against SALT", "TEMP at 0.5°N",
                                    "TEMP at the clicked cell"));
  perform("show(SALT)");
  EXPECT_EQ(titles().at(2), "SALT at 0.5°N");
  ui->open(coads);
  EXPECT_EQ(titles().at(2), "Average of SST");
  ui->open(small_cube());
  EXPECT_EQ(titles().at(2), "Spectra");
}

TEST_F(FirstScreen, ALayoutIsOneStepToUndo) {
  ui->open(coads);
  const std::vector<View> first = ui->document().views;
  EXPECT_THROW(ui->choose({"View", "Layout", "Ocean"}), std::logic_error);
  while (QWidget* menu = QApplication::activePopupWidget()) menu->close();
  ui->choose({"View", "Layout", "Six Views"});
  ASSERT_EQ(ui->document().views.size(), 6U);
  EXPECT_TRUE(ui->document().first<SliceState>()->hsv);
  EXPECT_FALSE(ui->document().first<IsosurfaceState>()->color.empty());
  EXPECT_TRUE(ui->find<QTreeWidget>("statistics").findItems("1", Qt::MatchExactly).isEmpty());
  ui->choose({"Edit", "Undo Change Layout"});
  EXPECT_TRUE(ui->document().views == first);
}

TEST_F(FirstScreen, AScatterPlotStartsOnTheBulkAndCountsTheRest) {
  ui->open(levitus);
  const auto figure = [&]() -> const Figure& { return *ui->view<ScatterState>().figure(); };
  const Window bulk = figure().window;
  EXPECT_GT(bulk.x.low, 28);
  EXPECT_LT(bulk.x.high, 39);
  const auto outside = std::ranges::count_if(
      levitus_values("SALT"), [&](float salt) { return salt < bulk.x.low || salt > bulk.x.high; });
  EXPECT_THAT(figure().summary, testing::EndsWith(", " + format_count(outside) + " outside"));
  perform("select(SALT < 10)");
  EXPECT_EQ(figure().window, bulk);
  ui->choose({"View", "Show All"});
  EXPECT_LT(figure().window.x.low, 5);
  EXPECT_EQ(figure().summary, "718,725 points");
  ui->click(ui->find<QWidget>("bulk", &ui->panel<ScatterState>()));
  EXPECT_EQ(figure().window, bulk);
}

TEST_F(FirstScreen, AFieldBoxCompletesNamesAndShowsItsOwnError) {
  ui->open(coads);
  auto& box = ui->find<QComboBox>("x", &ui->panel<ScatterState>());
  const auto x = [&] { return ui->document().first<ScatterState>()->x; };
  const Rect plot = ui->view<ScatterState>().placement().plot;
  box.setFocus();
  box.lineEdit()->selectAll();
  press_keys(box, "wsp", {Qt::Key_Tab});
  press_keys(box, " * sqr", {Qt::Key_Down, Qt::Key_Return});
  press_keys(box, "SPEEH)", {Qt::Key_Return});
  EXPECT_EQ(box.currentText(), "WSPD * sqrt(SPEEH)");
  EXPECT_THAT(problem_at(box), HasSubstr("Did you mean SPEH"));
  EXPECT_EQ(ui->window().messages().text(), "");
  EXPECT_EQ(ui->view<ScatterState>().placement().plot.height, plot.height);
  box.lineEdit()->selectAll();
  // By its long name, ZONAL WIND.
  press_keys(box, "zonal", {Qt::Key_Down, Qt::Key_Return});
  EXPECT_EQ(x(), "UWND");
  EXPECT_EQ(problem_at(box), "");

  auto& condition = ui->find<QLineEdit>("expression");
  condition.setFocus();
  press_keys(condition, "air", {Qt::Key_Tab});
  press_keys(condition, " > ", {Qt::Key_Return});
  EXPECT_NE(problem_at(condition), "");
  press_keys(condition, "20", {Qt::Key_Return});
  EXPECT_EQ(describe(ui->document().selections.at(0).steps), "AIRT > 20");
  EXPECT_EQ(ui->view<ScatterState>().placement().plot.height, plot.height);
}

TEST_F(FirstScreen, EnterLeavesANameThatOthersStartWith) {
  ui->open(small_cube());
  auto& box = ui->find<QComboBox>("x", &ui->panel<ScatterState>());
  box.setFocus();
  box.lineEdit()->selectAll();
  press_keys(box, "b1", {Qt::Key_Return});
  EXPECT_EQ(ui->document().first<ScatterState>()->x, "b1");
}

TEST_F(FirstScreen, ADepthIsTypedAtItsSlider) {
  ui->open(levitus);
  auto& depth = ui->find<QLineEdit>("value ZAXLEVITR");
  ui->type(depth, "0.1 km");
  EXPECT_EQ(titles().at(0), "TEMP at 100 m");
  EXPECT_EQ(depth.text(), "100 METERS");
  ui->type(depth, "865 dbar");
  EXPECT_THAT(problem_at(depth), HasSubstr("can't be converted"));
  EXPECT_EQ(titles().at(0), "TEMP at 100 m");
}

TEST_F(FirstScreen, TheSpectraPanelGoesAwayWithTheBandsAndComesBack) {
  const std::string cube = small_cube();
  ui->open(cube);
  ui->choose({"Analysis", "Spectra", "Show Settings"});
  const auto& panel = ui->find<QDockWidget>("Spectral Analysis");
  EXPECT_TRUE(panel.isVisible());
  ui->open(coads);
  EXPECT_FALSE(panel.isVisible() || panel.toggleViewAction()->isVisible());
  ui->open(cube);
  EXPECT_TRUE(panel.isVisible());
}

TEST_F(FirstScreen, ANoticeGoesWithItsDataSetAndTheStatisticsSayWhoseCellsTheyCount) {
  ui->open(small_cube());
  ui->choose({"File", "Add Data…"});
  ui->answer_file_dialog(coads);
  EXPECT_THAT(ui->find<QLabel>("count").text().toStdString(),
              testing::MatchesRegex("All cells: .* has 64"));
  ui->open(coads);
  ui->choose({"File", "Add Data…"});
  ui->answer_file_dialog(small_cube());
  EXPECT_THAT(ui->window().messages().text().toStdString(), testing::StartsWith("cube: "));
  ui->choose({"File", "Data Sets", "cube", "Remove"});
  EXPECT_EQ(ui->window().messages().text(), "");
}

TEST_F(FirstScreen, ManySelectionsNeitherWidenTheStatisticsNorMakeThemScroll) {
  ui->open(small_cube());
  auto& table = ui->find<QTreeWidget>("statistics");
  const int width = table.width();
  for (int n = 0; n < 7; ++n) {
    perform("new-selection");
    perform("select(b1 > " + std::to_string(10 * n) + ")");
  }
  EXPECT_EQ(table.width(), width);
  EXPECT_EQ(table.horizontalScrollBar()->maximum(), 0);
  EXPECT_TRUE(table.isColumnHidden(2));
  EXPECT_THAT(ui->find<QLabel>("unseen").text().toStdString(), HasSubstr(" more"));
  ui->window().bench().apply(commands::activate_selection(1));
  ui->settle();
  EXPECT_FALSE(table.isColumnHidden(2));
}

}  // namespace
}  // namespace sounder::test
