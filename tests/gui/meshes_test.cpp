#include <QComboBox>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QTest>
#include <QTreeWidget>

#include "tests/gui/window_test.h"
#include "views/space/scenery.h"

namespace sounder::test {
namespace {

class MeshesAndFlags : public WindowTest {
 protected:
  void open_sphere() {
    ui->open(write_sphere(false));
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
  // The two northern rings have 4 and 8 cells, on each of two levels.
  ui->drag(ui->view<SliceState>(), {{-175, 30}, {175, 30}, {175, 85}, {-175, 85}});
  EXPECT_EQ(count_in<SliceState>(), 24U);
  correct([&] { ui->find<QTreeWidget>("flags").topLevelItem(1)->setCheckState(0, Qt::Checked); });
  EXPECT_EQ(count_in<SliceState>(), 16U);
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
