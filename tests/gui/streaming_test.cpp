#include <QLabel>
#include <QTest>

#include "app/backends.h"
#include "core/base/text.h"
#include "core/state/commands.h"
#include "tests/gui/window_test.h"
#include "tests/support/fields.h"
#include "tests/support/gated_field.h"

namespace sounder::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class SlowDisk : public WindowTest {
 protected:
  static constexpr Index kCells = Index{40} * 100 * 100;

  void open(Role first, Index readable) {
    const Grid grid{{make_axis("step", 40, first), make_axis("row", 100, Role::y),
                     make_axis("column", 100, Role::x)}};
    gate = std::make_shared<GatedField>(
        memory_field({"a", grid}, random_values<float>(kCells, 1, 0, 1, 0)));
    gate->open_to(readable);
    const FieldPtr other = memory_field({"b", grid}, random_values<float>(kCells, 2, 0, 1, 0));
    ui->window().bench().apply(
        commands::open({{"slow.nc"}}, std::make_shared<Dataset>(make_dataset({gate, other}))));
  }

  void TearDown() override {
    if (gate) gate->open();
    WindowTest::TearDown();
  }

  std::shared_ptr<GatedField> gate;
};

TEST_F(SlowDisk, ViewsSayThatTheyArePartialUntilTheyAreWhole) {
  ui.reset();
  ui = std::make_unique<Driver>(engine_options("cpu", 4 << 20));
  open(Role::z, 20);
  FigureWidget& scatter = ui->view<ScatterState>();
  FigureWidget& histogram = ui->view<HistogramState>();
  const QLabel& count = ui->find<QLabel>("count");
  ASSERT_TRUE(QTest::qWaitFor(
      [&] {
        return scatter.partial() && histogram.partial() && count.text().startsWith("Partial");
      },
      60'000));
  const double share = scatter.partial().value_or(0);
  EXPECT_LE(share, 0.5);
  EXPECT_EQ(scatter.figure()->summary, format_count(std::llround(share * kCells)) + " points");

  gate->open();
  ui->settle();
  EXPECT_FALSE(scatter.partial() || histogram.partial());
  EXPECT_EQ(scatter.figure()->summary, "400,000 points");
  EXPECT_THAT(histogram.figure()->summary, StartsWith("400,000 cells"));
  EXPECT_THAT(count.text().toStdString(), HasSubstr("All 400,000"));
}

TEST_F(SlowDisk, AViewWithNothingNewToShowIsNotPaintedAgain) {
  struct PaintCounter : QObject {
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
      paints += event->type() == QEvent::Paint ? 1 : 0;
      return false;
    }
    int paints = 0;
  } counter;
  open(Role::z, 0);
  FigureWidget& scatter = ui->view<ScatterState>();
  ASSERT_TRUE(QTest::qWaitFor([&] { return scatter.overdue(); }, 60'000));
  QTest::qWait(100);
  scatter.installEventFilter(&counter);
  QTest::qWait(4 * Progressive<Figure>::kPatienceMs);
  // The notice's own painting may come late.
  EXPECT_LE(counter.paints, 1);
}

TEST_F(SlowDisk, TheNextTimeStepIsReadBeforeItIsShown) {
  open(Role::time, 40);
  ui->window().bench().apply(commands::hold_axis("step", true));
  ui->settle();
  EXPECT_TRUE(gate->is_asked_for(1));
}

}  // namespace
}  // namespace sounder::test
