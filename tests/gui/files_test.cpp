#include <QComboBox>
#include <QDialog>
#include <QDropEvent>
#include <QImage>
#include <QLineEdit>
#include <QMimeData>
#include <QTreeWidget>

#include "tests/gui/window_test.h"

namespace sounder::test {
namespace {

using Files = WindowTest;
using testing::HasSubstr;

TEST_F(Files, ABadFileGivesAMessageAndTheWindowKeepsWhatItHad) {
  ui->open(levitus);
  ui->type(ui->find<QLineEdit>("expression"), "TEMP > 20");
  const Document before = ui->document();
  write_file(folder / "empty.nc", "");
  write_file(folder / "cut.nc", read_file(levitus).substr(0, 3'000'000));
  write_file(folder / "foreign.nc", "\x89PNG\r\n\x1a\n and so on");
  for (const auto& [name, cause] : {std::pair("absent.nc", "No such file"),
                                    {"empty.nc", "is empty"},
                                    {"cut.nc", "3,000,000"},
                                    {"foreign.nc", "NetCDF"}}) {
    ui->open(folder / name);
    EXPECT_THAT(ui->window().messages().text().toStdString(),
                testing::AllOf(HasSubstr(name), HasSubstr(cause)));
    EXPECT_EQ(ui->document(), before);
    EXPECT_EQ(ui->view<SliceState>().figure()->tallies.size(), 1U);
  }
}

TEST_F(Files, OpenByDroppingAndFromTheRecentList) {
  ui->open(sample_path("coads_climatology.cdf"));
  QMimeData dropped;
  dropped.setUrls({QUrl::fromLocalFile(QString::fromStdString(levitus))});
  QDragEnterEvent enter({600, 400}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QDropEvent drop({600, 400}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
  QCoreApplication::sendEvent(&ui->window(), &enter);
  QCoreApplication::sendEvent(&ui->window(), &drop);
  ui->settle();
  const QTreeWidgetItem* row = ui->find<QTreeWidget>("variables").topLevelItem(1);
  EXPECT_EQ(
      (QStringList{row->text(0), row->text(1), row->text(2), row->text(3)}.join('|').toStdString()),
      "SALT|SALINITY|PPT|20×180×360");

  ui->choose({"File", "Open Recent", "coads_climatology.cdf"});
  EXPECT_EQ(ui->view<SliceState>().figure()->color_bar->label, "SEA SURFACE TEMPERATURE (Deg C)");
}

TEST_F(Files, AnAxisAndAMissingValueCanBeReassigned) {
  ui->open(levitus);
  ui->choose({"File", "Information and Corrections…"});
  EXPECT_EQ(
      ui->find<QTreeWidget>("attributes").findItems("point_spacing", Qt::MatchRecursive).size(), 3);
  ui->find<QComboBox>("role ZAXLEVITR").setCurrentText("band");
  ui->type(ui->find<QLineEdit>("missing SALT"), "35");
  EXPECT_EQ(ui->document().data->find_axis("ZAXLEVITR")->role, Role::band);
  ui->type(ui->find<QLineEdit>("expression"), "SALT == 35");
  EXPECT_EQ(count_in<SliceState>(), 0U);
}

TEST_F(Files, AViewIsExportedAtThreeTimesItsSize) {
  ui->open(levitus);
  ui->type(ui->find<QLineEdit>("expression"), "TEMP > 25");
  ui->click(ui->find<QWidget>("export", &ui->panel<SliceState>()));
  ui->answer_file_dialog(folder / "map");
  FigureWidget& slice = ui->view<SliceState>();
  const QImage exported(QString::fromStdString(folder / "map.png"));
  ASSERT_EQ(exported.size(), slice.size() * 3);
  for (const Point place : {Point{160.5, 8.5}, Point{220.5, -52.5}}) {
    const Point at = slice.placement().to_screen(place);
    const QColor in_file =
        exported.pixelColor(static_cast<int>(3 * at.x), static_cast<int>(3 * at.y));
    const QColor on_screen = Driver::color_at(slice, place);
    EXPECT_NEAR(in_file.red(), on_screen.red(), 12);
    EXPECT_NEAR(in_file.green(), on_screen.green(), 12);
  }
}

}  // namespace
}  // namespace sounder::test
