#include <fmt/core.h>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QTest>
#include <QTreeWidget>

#include <cstdlib>

#include "tests/gui/window_test.h"
#include "views/space/scenery.h"

namespace sounder::test {
namespace {

class MeshesAndFlags : public WindowTest {
 protected:
  /// The 48 cells of a HEALPix sphere in rings, on two levels. `f` is each cell's number, and the
  /// first four, round the north pole, are flagged as cloud.
  void open_sphere() {
    std::string numbers;
    std::string flags;
    for (int cell = 0; cell < 48; ++cell) {
      numbers += fmt::format("{}{}", cell == 0 ? "" : ",", cell);
      flags += fmt::format("{}{}", cell == 0 ? "" : ",", cell < 4 ? 2 : 1);
    }
    write_file(folder / "s.cdl", fmt::format(R"(netcdf s {{
      dimensions: depth = 2; cell = 48;
      variables: float depth(depth); depth:units = "m"; float f(depth, cell); byte qa(cell);
        qa:flag_masks = 1b, 2b; qa:flag_meanings = "clear cloud";
      data: depth = 5, 15; f = {0},{0}; qa = {1}; }})", numbers, flags));
    ASSERT_EQ(std::system(fmt::format("ncgen -o {0}/s.nc {0}/s.cdl", folder.path()).c_str()), 0);
    ui->open(folder / "s.nc");
    correct([&] { ui->find<QComboBox>("mesh").setCurrentText("HEALPix, in rings"); });
  }

  void correct(const std::function<void()>& change) {
    ui->choose({"File", "Information and Corrections…"});
    change();
    QWidget* dialog = ui->find<QComboBox>("mesh").window();
    ui->click(*ui->find<QDialogButtonBox>({}, dialog).button(QDialogButtonBox::Ok));
  }
};

TEST_F(MeshesAndFlags, AMeshIsStatedBrushedAndMaskedByATick) {
  open_sphere();
  ui->choose({"View", "Layout", "Plots"});
  // The two northern rings have 4 and 8 cells.
  ui->drag(ui->view<SliceState>(), {{-175, 30}, {175, 30}, {175, 85}, {-175, 85}});
  EXPECT_EQ(count_in<SliceState>(), 12U);
  correct([&] { ui->find<QTreeWidget>("flags").topLevelItem(1)->setCheckState(0, Qt::Checked); });
  EXPECT_EQ(count_in<SliceState>(), 8U);
}

TEST_F(MeshesAndFlags, AClickInAnIsosurfaceRegridsItsMesh) {
  open_sphere();
  ui->choose({"View", "New Isosurface"});
  FigureWidget& view = ui->view<IsosurfaceState>();
  ASSERT_FALSE(view.figure());
  QTest::mouseClick(&view, Qt::LeftButton);
  ui->settle();
  EXPECT_THAT(ui->document().first<IsosurfaceState>()->variable,
              testing::StartsWith("regrid(f, like: lonlat("));
  ASSERT_TRUE(view.figure());
  EXPECT_GT(view.figure()->scenery->mesh->triangle_count, 0);
}

}  // namespace
}  // namespace sounder::test
