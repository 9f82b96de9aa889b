#include <QLabel>
#include <QTest>

#include "app/backends.h"
#include "core/base/text.h"
#include "core/data/overview.h"
#include "core/state/commands.h"
#include "tests/gui/window_test.h"
#include "tests/support/fields.h"
#include "tests/support/gated_field.h"

namespace sounder::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// An image that is 0 on the left and 1 on the right. Its overview is the other way round, so that
/// a test can tell which is shown.
class ImageWithOverview final : public Field, public HasOverview {
 public:
  explicit ImageWithOverview(FieldPtr cells) : Field(cells->info()), cells_(std::move(cells)) {}
  void read(const Box& box, void* out) const override { cells_->read(box, out); }
  FieldPtr overview() const override { return overview_; }

 private:
  FieldPtr cells_;
  FieldPtr overview_ = memory_field(overview_info(info(), 1, 2), std::vector<float>{1, 0});
};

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
  ui = std::make_unique<Driver>(engine_options({"cpu", 4 << 20}));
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

TEST_F(SlowDisk, ALargeImageShowsItsOverviewUntilItIsRead) {
  constexpr Index kSide = 2100;
  std::vector<float> values(kSide * kSide);
  for (Index n = 0; n < kSide * kSide; ++n) values[n] = n % kSide < kSide / 2 ? 0 : 1;
  const Grid grid{{make_axis("row", kSide, Role::y), make_axis("column", kSide, Role::x)}};
  gate = std::make_shared<GatedField>(memory_field({"a", grid}, std::move(values)));
  gate->open_to(0);
  const FieldPtr image = std::make_shared<ImageWithOverview>(gate);
  ui->window().bench().apply(
      commands::open({{"slow.tif"}}, std::make_shared<Dataset>(make_dataset({image}))));
  FigureWidget& slice = ui->view<SliceState>();
  ASSERT_TRUE(QTest::qWaitFor([&] { return slice.shows_overview(); }, 60'000));
  const QColor left = Driver::color_at(slice, {500, 1000});
  const QColor right = Driver::color_at(slice, {1600, 1000});
  EXPECT_NE(left, right);

  gate->open();
  ui->settle();
  EXPECT_FALSE(slice.partial());
  EXPECT_EQ(slice.figure()->summary, "4,410,000 cells");
  EXPECT_EQ(Driver::color_at(slice, {500, 1000}), right);
  EXPECT_EQ(Driver::color_at(slice, {1600, 1000}), left);
  ui->move(slice, {1600, 1000});
  ui->settle();
  EXPECT_EQ(slice.probe_lines().at(0), "a: 1");
}

TEST_F(SlowDisk, AViewWithNothingNewToShowIsNotDrawnAgain) {
  open(Role::z, 0);
  FigureWidget& scatter = ui->view<ScatterState>();
  ASSERT_TRUE(QTest::qWaitFor([&] { return scatter.overdue() && !scatter.is_outdated(); }, 60'000));
  const int drawings = scatter.drawings();
  QTest::qWait(4 * Progressive<Figure>::kPatienceMs);
  EXPECT_EQ(scatter.drawings(), drawings);
}

TEST_F(SlowDisk, ASlowViewLagsAloneAndSaysSo) {
  const Grid grid{{make_axis("level", 4, Role::z), make_axis("row", 50, Role::y),
                   make_axis("column", 50, Role::x)}};
  const auto field = [&](const char* name, int seed) {
    return memory_field({name, grid}, random_values<float>(10'000, seed, 0, 1, 0));
  };
  // On other cells, since requests over the same ones share a pass.
  const Grid apart{{make_axis("sample", 20, Role::other), make_axis("station", 20, Role::other)}};
  gate = std::make_shared<GatedField>(
      memory_field({"slow", apart}, random_values<float>(400, 3, 0, 1, 0)));
  gate->open_to(0);
  Workbench& bench = ui->window().bench();
  bench.apply(commands::open({{"slow.nc"}}, std::make_shared<Dataset>(make_dataset(
                                                {field("a", 1), field("b", 2), gate}))));
  bench.apply(
      commands::change_view(ui->panel<HistogramState>().view(), HistogramState{.x = "slow"}));
  FigureWidget& scatter = ui->view<ScatterState>();
  FigureWidget& histogram = ui->view<HistogramState>();
  ASSERT_TRUE(QTest::qWaitFor(
      [&] { return histogram.overdue() && scatter.figure() && !scatter.overdue(); }, 60'000));

  ui->move(scatter, {0.2, 0.2});
  ui->press(scatter, {0.2, 0.2});
  ui->move(scatter, {0.8, 0.2});
  std::uint64_t count = 0;
  for (const Point& corner : {Point{0.8, 0.5}, {0.7, 0.8}, {0.2, 0.8}}) {
    ui->move(scatter, corner);
    ASSERT_TRUE(QTest::qWaitFor(
        [&] {
          return !scatter.figure()->tallies.empty() && count_in<ScatterState>() > count &&
                 !scatter.overdue() && !scatter.is_outdated();
        },
        60'000));
    count = count_in<ScatterState>();
    EXPECT_TRUE(histogram.overdue());
  }
  gate->open();
  ui->release(scatter, {0.2, 0.8});
  EXPECT_FALSE(histogram.overdue());
}

TEST_F(SlowDisk, TheNextTimeStepIsReadBeforeItIsShown) {
  open(Role::time, 40);
  ui->window().bench().apply(commands::hold_axis("step", true));
  ui->settle();
  EXPECT_TRUE(gate->is_asked_for(1));
}

}  // namespace
}  // namespace sounder::test
