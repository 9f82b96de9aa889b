// Several data sets, and the dialogs that compare and reduce them.

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QTest>
#include <QTreeWidget>

#include "core/state/formulas.h"
#include "tests/gui/window_test.h"

namespace sounder::test {
namespace {

class Inputs : public WindowTest {
 protected:
  void add(const std::string& path) {
    ui->choose({"File", "Add Data…"});
    ui->answer_file_dialog(path);
  }
  /// By typing it into the palette.
  void command(const QString& line) {
    ui->key({"Ctrl+K"});
    ui->type(ui->find<QLineEdit>("command"), line);
  }
  /// The form that is open, once those before it are gone.
  QDialog& form() {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return ui->find<QDialog>("form");
  }
  void accept_form() {
    QTest::keyClick(form().focusWidget(), Qt::Key_Return);
    ui->settle();
  }
  std::string label_at(const std::string& axis) {
    const AxisPtr own = ui->document().data->find_axis(axis);
    return own->label(ui->document().index(*own));
  }

  const std::string atlas = sample_path("ocean_atlas_subset.nc");
  const std::string coads = sample_path("coads_climatology.cdf");
  const std::string winds = sample_path("monthly_navy_winds.cdf");
};

TEST_F(Inputs, AreListedRenamedReplacedAndRemoved) {
  ui->open(levitus);
  add(coads);
  const QTreeWidget& list = ui->find<QTreeWidget>("variables");
  ASSERT_EQ(list.topLevelItemCount(), 2);
  EXPECT_EQ(list.topLevelItem(1)->child(0)->text(0), "coads.SST");
  command("add-field(stress, coads.UWND * coads.UWND)");
  command("show(coads.UWND)");
  command("select(stress > 25)");

  ui->choose({"File", "Data Sets", "coads", "Rename…"});
  auto* dialog = ui->window().findChild<QInputDialog*>();
  dialog->setTextValue("wind");
  dialog->accept();
  ui->settle();
  EXPECT_EQ(ui->document().first<SliceState>()->variable, "wind.UWND");
  EXPECT_EQ(formulas_of(ui->document()).at(0).text, "wind.UWND * wind.UWND");

  ui->choose({"File", "Data Sets", "wind", "Replace…"});
  ui->answer_file_dialog(winds);
  EXPECT_EQ(ui->document().data->find("stress")->grid().axes[0]->size, 132);
  EXPECT_EQ(ui->view<SliceState>().figure()->tallies.size(), 1U);

  const Document with_both = ui->document();
  ui->choose({"File", "Data Sets", "main", "Remove"});
  ASSERT_EQ(ui->document().inputs.size(), 1U);
  EXPECT_EQ(ui->document().first<SliceState>()->variable, "UWND");
  EXPECT_EQ(formulas_of(ui->document()).at(0).text, "UWND * UWND");
  ui->key({"Ctrl+Z"});
  EXPECT_EQ(ui->document().inputs, with_both.inputs);

  ui->choose({"File", "Data Sets", "wind", "Remove"});
  EXPECT_EQ(ui->document().first<SliceState>()->variable, "TEMP");
  EXPECT_THAT(ui->document().selections, testing::IsEmpty());
}

TEST_F(Inputs, SlidersMoveTogetherByDateAndDepth) {
  ui->open(levitus);
  add(atlas);
  add(winds);
  command("go-to(z, 600)");
  EXPECT_EQ(label_at("ZAXLEVITR"), "600 METERS");
  EXPECT_EQ(label_at("ocean.ZAXLEVIT19"), "600 METERS");
  command("show(ocean.TEMP)");
  ui->find<QSlider>("slider ocean.ZAXLEVIT19").setValue(6);
  EXPECT_EQ(label_at("ocean.ZAXLEVIT19"), label_at("ZAXLEVITR"));
  EXPECT_EQ(ui->find<QSlider>("slider ZAXLEVITR").value(), 6);
  // A climatology follows by the time of year.
  command("go-to(monthly.TIME, 1987-08)");
  EXPECT_THAT(label_at("monthly.TIME"), testing::StartsWith("1987-08"));
  EXPECT_EQ(ui->find<QSlider>("slider ocean.TIME").value(), 7);
}

TEST_F(Inputs, CompareMakesFourViewsOfOneLevel) {
  ui->open(levitus);
  add(atlas);
  ui->choose({"Analysis", "Compare…"});
  EXPECT_EQ(ui->find<QComboBox>("second").currentText(), "ocean.TEMP");
  ui->find<QLineEdit>("depth").setText("deep");
  EXPECT_THAT(ui->find<QLabel>("problem", &form()).text().toStdString(),
              testing::HasSubstr("number"));
  ui->find<QLineEdit>("depth").setText("100");
  accept_form();
  const std::vector<View>& views = ui->document().views;
  ASSERT_EQ(views.size(), 4U);
  const auto range = [&](int n) {
    return ui->window().views().panel(views[n].id)->figure_widget()->figure()->color_bar->range;
  };
  EXPECT_EQ(range(0), range(1));
  EXPECT_GT(range(0).high, 25);
  EXPECT_EQ(range(2).low, -range(2).high);
  EXPECT_LT(range(2).high, 15);
  EXPECT_TRUE(std::get<ScatterState>(views[3].state).compare);
}

TEST_F(Inputs, ASectionThatIsTypedIntoASliceCanBeBrushed) {
  ui->open(levitus);
  command("show(section(TEMP, \"180,-20 180,20\"))");
  FigureWidget& slice = ui->view<SliceState>();
  ui->drag(slice, {{500, 300}, {3000, 300}, {3000, 2500}, {500, 2500}});
  ASSERT_EQ(ui->document().selections.size(), 1);
  // The levels of 400 to 2000 m, at points about 100 km apart.
  const std::uint64_t count = slice.figure()->tallies.at(0).count.value();
  EXPECT_EQ(count % 7, 0);
  EXPECT_NEAR(count / 7.0, 25, 1);
}

TEST_F(Inputs, TheDeriveMenuWritesTheExpression) {
  ui->open(winds);
  command("select(FNOCY > 0)");
  ui->choose({"Derive", "Area-Mean Anomaly…"});
  EXPECT_EQ(ui->find<QLineEdit>("derived expression").text(),
            "average(anomaly(`Selection 1` ? UWND : null, by: month))");
  accept_form();
  EXPECT_EQ(ui->document().first<SeriesState>()->variable, "UWND_mean_anomaly");

  ui->choose({"Derive", "Average…"});
  for (const char* axis : {"over FNOCY", "over TIME"}) ui->click(ui->find<QWidget>(axis, &form()));
  ui->find<QComboBox>("Within", &form()).setCurrentText("all cells");
  EXPECT_EQ(ui->find<QLineEdit>("derived expression").text(),
            "average(UWND, along: TIME, along: FNOCX)");
  accept_form();
  EXPECT_EQ(ui->document().first<ProfileState>()->variable, "UWND_average");
}

TEST_F(Inputs, StatisticsSetSelectionsSideBySideAndCopyAsText) {
  ui->open(levitus);
  command("select(TEMP > 25)");
  command("new-selection()");
  command("select(TEMP < 0)");
  auto& table = ui->find<QTreeWidget>("statistics");
  table.setFocus();
  ui->key(QKeySequence::Copy);
  const QStringList lines = QApplication::clipboard()->text().split('\n');
  EXPECT_EQ(lines.at(0), "Field\tStatistic\tAll cells\tSelection 1\tSelection 2");
  const QStringList volumes = lines.at(1).split('\t');
  EXPECT_EQ(volumes.at(1), "Volume (km³)");
  EXPECT_NEAR(volumes.at(2).toDouble(), 1.3e9, 0.1e9);
  const QStringList medians = lines.at(3).split('\t');
  EXPECT_EQ(medians.first(2), QStringList({"TEMP (DEG C)", "Median"}));
  EXPECT_GT(medians.at(3).toDouble(), 25);
  EXPECT_LT(medians.at(4).toDouble(), 0);
}

}  // namespace
}  // namespace sounder::test
