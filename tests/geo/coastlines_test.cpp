#include "core/geo/coastlines.h"

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

#include "core/base/installation.h"
#include "tests/support/files.h"

namespace sounder::test {
namespace {

class Shores : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(coastline_folder())) GTEST_SKIP() << "needs GSHHG's files";
  }
};

TEST_F(Shores, IcelandIsWhereItShouldBe) {
  for (const double turn : {0.0, 360.0}) {
    const Coastlines coast =
        coastlines({Projection::plate_carree, turn}, {turn - 26, turn - 12, 62.5, 67}, 800);
    MapWindow box{1e9, -1e9, 1e9, -1e9};
    for (const Polyline& line : coast.lines) {
      for (const auto& [x, y] : line) {
        box = {std::min(box.x0, x), std::max(box.x1, x), std::min(box.y0, y), std::max(box.y1, y)};
      }
    }
    EXPECT_NEAR(box.x0 - turn, -24.53, 0.1);
    EXPECT_NEAR(box.x1 - turn, -13.5, 0.1);
    EXPECT_NEAR(box.y0, 63.35, 0.1);
    EXPECT_NEAR(box.y1, 66.55, 0.1);
  }
}

TEST_F(Shores, NoLineCrossesTheMapOrLeavesIt) {
  for (const int kind : {0, 1, 2, 3}) {
    const MapProjection map{static_cast<Projection>(kind), 203};
    const double middle = (map.bounds().x0 + map.bounds().x1) / 2;
    const Coastlines coast = coastlines(map, map.bounds(), 1000);
    EXPECT_GT(coast.lines.size(), 100U);
    for (const Polyline& line : coast.lines) {
      for (std::size_t n = 1; n < line.size(); ++n) {
        ASSERT_LT(std::hypot(line[n].x - line[n - 1].x, line[n].y - line[n - 1].y), 15);
        ASSERT_TRUE(map.inverse(middle + (line[n].x - middle) * 0.9999, line[n].y * 0.9999));
      }
    }
  }
}

TEST(Coastlines, AbsentOrBrokenFilesAreReported) {
  const TempDir folder;
  setenv("SOUNDER_COASTLINES", folder.path().c_str(), 1);
  EXPECT_THAT(coastlines({}, {0, 10, 0, 10}, 100).problem, testing::HasSubstr("no GSHHG files"));
  write_file(folder / "binned_GSHHS_c.nc", "not a shoreline");
  EXPECT_THAT(coastlines({}, {0, 10, 0, 10}, 100).problem, testing::HasSubstr("binned_GSHHS_c.nc"));
  unsetenv("SOUNDER_COASTLINES");
}

}  // namespace
}  // namespace sounder::test
