#include <QImage>
#include <QLabel>
#include <QLineEdit>
#include <QSlider>
#include <QTest>

#include "tests/gui/window_test.h"
#include "tests/support/levitus.h"
#include "views/space/scenery.h"

namespace sounder::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class ThreeDimensions : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    if (ui) open_plots(levitus);
  }

  FigureWidget& twenty_degrees() {
    ui->choose({"View", "New Isosurface"});
    EXPECT_EQ(ui->find<QLineEdit>({}, &level()).text(), "15");
    ui->type(ui->find<QLineEdit>({}, &level()), "20");
    return ui->view<IsosurfaceState>();
  }
  QWidget& level() { return ui->find<QWidget>("level", &ui->panel<IsosurfaceState>()); }

  /// The pixels that are about as pink as the first selection.
  static int pink_in(FigureWidget& view) {
    const QImage image = view.picture().copy(0, 50, view.width() - 90, view.height() - 50);
    int count = 0;
    for (int at = 0; at < image.width() * image.height(); ++at) {
      const QColor color = image.pixelColor(at % image.width(), at / image.width());
      count += std::abs(color.hsvHue() - 333) < 12 && color.hsvSaturation() > 120 ? 1 : 0;
    }
    return count;
  }

  /// Starts a box round water of about 20 °C in the histogram, and keeps the button down.
  void begin_brush() {
    FigureWidget& histogram = ui->view<HistogramState>();
    ui->key({"B"});
    ui->move(histogram, {30, 12});
    ui->press(histogram, {30, 12});
    ui->move(histogram, {39, 25});
    ui->settle();
  }
};

TEST_F(ThreeDimensions, TheMenusGiveLevitussSurfaceWhichIsProbedPickedAndExported) {
  FigureWidget& view = twenty_degrees();
  EXPECT_EQ(view.figure()->title, "TEMP = 20 DEG C, coloured by SALT");
  EXPECT_EQ(view.figure()->color_bar->label, "SALINITY (PPT)");
  EXPECT_GT(Driver::color_at(view, {0.05, 0.05}).hsvSaturation(), 90);
  const bool on_gpu = ui->window().bench().engine().status().backend == "cuda";
  EXPECT_THAT(view.diagnostics(), Contains(HasSubstr(on_gpu ? "interop" : "from host memory")));

  ui->drag(view, {{0.05, 0.05}});
  ui->move(view, {0.05, 0.06});
  ui->settle();
  EXPECT_THAT(view.probe_lines(), Contains(HasSubstr("SALT: 3")));
  const auto& at = ui->document().navigation.indices;
  const auto cell = (at.at("ZAXLEVITR") * 180 + at.at("YAXLEVITR")) * 360 + at.at("XAXLEVITR");
  EXPECT_NEAR(levitus_values("TEMP").at(cell), 20, 3);

  ui->choose({"File", "Export Isosurface Mesh…"});
  ui->answer_file_dialog(folder / "m.vtp");
  EXPECT_THAT(
      read_file(folder / "m.vtp"),
      HasSubstr("NumberOfPolys=\"" + std::to_string(view.figure()->scenery->mesh->triangle_count)));
  ui->click(ui->find<QWidget>("export", &ui->panel<IsosurfaceState>()));
  ui->answer_file_dialog(folder / "m.png");
  const QImage picture(QString::fromStdString(folder / "m.png"));
  ASSERT_FALSE(picture.isNull())
      << ui->find<QLabel>({}, &ui->window().messages()).text().toStdString();
  const Point middle = view.placement().to_screen({0.05, 0.05});
  EXPECT_NEAR(picture.pixelColor(3 * middle.x, 3 * middle.y).hsvHue(),
              Driver::color_at(view, {0.05, 0.05}).hsvHue(), 8);
}

TEST_F(ThreeDimensions, ADragTurnsTheViewAndADragOfTheLevelIsOneStepToUndo) {
  FigureWidget& view = twenty_degrees();
  const QImage before = view.picture();
  ui->drag(view, {{0, 0}, {0.3, -0.2}});
  EXPECT_LT(view.figure()->scenery->orbit.azimuth, Orbit().azimuth - 10);
  EXPECT_GT(view.figure()->scenery->orbit.elevation, Orbit().elevation + 5);
  EXPECT_TRUE(ui->document().selections.empty());
  EXPECT_NE(view.picture(), before);
  ui->choose({"View", "Show All"});
  EXPECT_EQ(view.figure()->scenery->orbit, Orbit());

  auto& slider = ui->find<QSlider>({}, &level());
  slider.setSliderDown(true);
  for (const int position : {300, 200, 100}) {
    slider.setSliderPosition(position);
    ui->settle();
  }
  EXPECT_THAT(view.figure()->title, HasSubstr("TEMP = 4.3 "));
  slider.setSliderDown(false);
  ui->key(QKeySequence::Undo);
  EXPECT_EQ(ui->document().first<IsosurfaceState>()->level, 20);
}

TEST_F(ThreeDimensions, ABrushLightsUpTheSurfaceAndTheVolumeWhileItIsDragged) {
  twenty_degrees();
  ui->choose({"View", "New Volume"});
  const std::array views{&ui->view<IsosurfaceState>(), &ui->view<VolumeState>()};
  for (FigureWidget* view : views) EXPECT_EQ(pink_in(*view), 0);
  begin_brush();
  for (FigureWidget* view : views) {
    EXPECT_GT(pink_in(*view), 300);
    EXPECT_EQ(view->figure()->tallies.at(0).count, count_in<HistogramState>());
  }
  ui->release(ui->view<HistogramState>(), {39, 25});
}

TEST_F(ThreeDimensions, TheOpacityEditorAddsAndMovesAPointInOneStep) {
  ui->choose({"View", "New Volume"});
  FigureWidget& view = ui->view<VolumeState>();
  const QImage before = view.picture();
  auto& editor = ui->find<QWidget>("stops", &ui->panel<VolumeState>());
  QTest::mousePress(&editor, Qt::LeftButton, {}, {editor.width() / 8, 8});
  QTest::mouseMove(&editor, {editor.width() / 6, 0});
  QTest::mouseRelease(&editor, Qt::LeftButton, {}, {editor.width() / 6, 0});
  ui->settle();
  const std::vector<OpacityStop> stops = ui->document().first<VolumeState>()->stops;
  ASSERT_EQ(stops.size(), 4);
  EXPECT_NEAR(stops[1].at, 1.0 / 6, 0.03);
  EXPECT_EQ(stops[1].opacity, 1);
  EXPECT_NE(view.picture(), before);
  ui->key(QKeySequence::Undo);
  EXPECT_EQ(view.picture(), before);
}

}  // namespace
}  // namespace sounder::test
