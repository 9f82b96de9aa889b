#include "core/analysis/effort.h"

#include "tests/compute/backend_test.h"

namespace sounder::test {
namespace {

/// Only its size is of use.
class UnreadField final : public Field {
 public:
  UnreadField(std::string name, const Grid& grid) : Field({std::move(name), grid}) {}
  void read(const Box& /*box*/, void* /*out*/) const override { ADD_FAILURE() << "it was read"; }
};

DatasetPtr ocean_of(Index steps, Index rows) {
  const Grid grid{{make_axis("time", steps, Role::time), make_axis("y", rows, Role::y),
                   make_axis("x", 2 * rows, Role::x)}};
  return std::make_shared<Dataset>(make_dataset(
      {std::make_shared<UnreadField>("T", grid), std::make_shared<UnreadField>("S", grid)}));
}

bool pays_for(const std::string& text, const DatasetPtr& data, int cores, const Scope& cuts = {}) {
  return gpu_pays(effort_of({parse_expression(text, *data)}, cuts), cores);
}

TEST(Effort, SmallWorkStaysOnEvenOneCore) {
  const DatasetPtr levitus = ocean_of(20, 180);
  for (const char* text : {"T", "T - mean(T, along: time)", "gaussian(exp(T) * S, 2)"})
    EXPECT_FALSE(pays_for(text, levitus, 1)) << text;
  EXPECT_FALSE(gpu_pays(effort::trend(1.3e6, 20), 1));
}

TEST(Effort, WorkThatIsBoundByItsFileStaysOnTheCpu) {
  for (const Index steps : {450, 45'000}) {
    for (const int cores : {2, 16}) {
      EXPECT_FALSE(pays_for("T + S", ocean_of(steps, 720), cores));
      EXPECT_FALSE(pays_for("mean(T, along: time)", ocean_of(steps, 720), 2 * cores));
    }
  }
}

TEST(Effort, LongArithmeticGoesToTheGpuUnlessItIsCutOrThereAreManyCores) {
  const DatasetPtr large = ocean_of(450, 720);
  const std::string smoothed = "bilateral(T, 2, 1)";
  EXPECT_TRUE(pays_for(smoothed, large, 8));
  EXPECT_FALSE(pays_for(smoothed, large, 8, {{"time", {3, 1}}}));
  EXPECT_FALSE(pays_for(smoothed, large, 128));
  EXPECT_TRUE(gpu_pays(effort::regions(10.0 * 4800 * 4800, 10, 50), 8));
  EXPECT_TRUE(gpu_pays(effort::trend(32.0 * 4800 * 4800, 32), 16));
  // The GPU's time for a trend grows with the square of the frames.
  EXPECT_FALSE(gpu_pays(effort::trend(32.0 * 4800 * 4800, 4000), 16));
}

TEST(Effort, TheWindowWantsAGpuForLargeDataOrAVolume) {
  Document document;
  EXPECT_FALSE(window_wants_gpu(document));
  document.data = ocean_of(20, 180);
  document.views = {{1, SliceState()}};
  EXPECT_FALSE(window_wants_gpu(document));
  document.data = ocean_of(50, 720);
  EXPECT_TRUE(window_wants_gpu(document));
  document.data = ocean_of(20, 180);
  document.views.push_back({2, VolumeState()});
  EXPECT_TRUE(window_wants_gpu(document));
}

}  // namespace
}  // namespace sounder::test
