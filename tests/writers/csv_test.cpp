#include <gmock/gmock.h>

#include <cmath>

#include "core/data/memory_field.h"
#include "core/io/writers/csv_text.h"
#include "tests/geo/grids.h"
#include "tests/support/files.h"
#include "tests/writers/outputs.h"

namespace sounder::test {
namespace {

std::string as_csv(const FieldPtr& field, const Box& box) {
  const TempDir folder;
  Output output = whole_output(*field);
  output.box = box;
  write_field(folder / "a.csv", *field, output, 3);
  return read_file(folder / "a.csv");
}

TEST(CsvWriter, GivesCoordinatesDatesAndShortestDigits) {
  Axis time{"time", 2, Role::time, "", "days since 2000-01-01", {0, 1}};
  time.labels = {"2000-01-01", "2000-01-02"};
  const Grid grid{{std::make_shared<Axis>(time), make_axis("lon", Role::x, "", {-1.5, 0.1, 7})}};
  const FieldPtr field =
      memory_field({"v", grid}, std::vector<float>{0.1F, NAN, 3, 1e6, -2.5e-9, 6});
  EXPECT_EQ(as_csv(field, {{0, 2}, {0, 2}}),
            "time,lon,v\n2000-01-01,-1.5,0.1\n2000-01-01,0.1,\n2000-01-02,-1.5,1000000\n2000-01-02,"
            "0.1,-2.5e-09\n");
}

TEST(CsvWriter, GivesTheFilesOwnIndicesAndTruePositions) {
  const FieldPtr field = counting_field(curvilinear_grid(
      3, 2,
      [](double i, double j) {
        return LonLat{10 + i + j, 50 - j};
      },
      true));
  EXPECT_EQ(as_csv(field, {{2, 1}, {0, 2}}), "i,j,lon,lat,v\n2,0,12,50,4\n2,1,13,49,5\n");
}

TEST(CsvWriter, TextStaysText) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text(" @SUM(1,2)"), "\"' @SUM(1,2)\"");
  EXPECT_EQ(csv_text("a-b \"c\""), "\"a-b \"\"c\"\"\"");
  Axis names{"name", 1};
  names.labels = {"-µ"};
  EXPECT_EQ(as_csv(counting_field({"+v", {{std::make_shared<Axis>(names)}}}), {{0, 1}}),
            "\xef\xbb\xbfname,'+v\n'-µ,0\n");
}

TEST(CsvWriter, SingleMissingValueStillMakesARow) {
  EXPECT_EQ(as_csv(memory_field({"v"}, Values{NAN}), {}), "v\n\"\"\n");
}

}  // namespace
}  // namespace sounder::test
