#include <gmock/gmock.h>

#include <filesystem>

#include "core/base/error.h"
#include "core/io/gdal/loader.h"
#include "core/io/writers/replaces.h"
#include "tests/geo/grids.h"
#include "tests/support/files.h"
#include "tests/support/small_disk.h"
#include "tests/writers/outputs.h"

namespace sounder::test {
namespace {

class Staging : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (path.ends_with("tif") && gdal::find_plugin() == nullptr)
      GTEST_SKIP() << "built without GDAL";
    write_file(path, "old");
  }
  void expect_untouched() const {
    EXPECT_EQ(read_file(path), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
  }

  const TempDir folder;
  const std::string path = folder / (std::string("a.") + GetParam());
  const FieldPtr field = counting_field(lon_lat_grid(steps(0, 1, 200), steps(0, 0.25, 200)));
  const Output output = whole_output(*field);
};

INSTANTIATE_TEST_SUITE_P(Formats, Staging, testing::Values("nc", "img", "tif", "csv"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(Staging, UnfinishedOutputLeavesTheOldFile) {
  auto writer = open_writer(path, output);
  const std::vector<float> row(200);
  writer->write({{0, 1}, {0, 200}}, row.data());
  EXPECT_THROW(writer->finish(), std::logic_error);
  writer.reset();
  expect_untouched();
}

TEST_P(Staging, FullDiskIsAnErrorThatNamesTheFile) {
  EXPECT_THAT(
      [&] {
        const SmallDisk disk;
        write_field(path, *field, output, 1000);
      },
      testing::ThrowsMessage<DataError>(testing::HasSubstr(path)));
  expect_untouched();
}

TEST_P(Staging, DiskThatFillsMidwayIsAnError) {
  EXPECT_THROW(
      {
        const auto writer = open_writer(path, output);
        const SmallDisk disk;
        writer->write(output.box, std::vector<float>(cell_count(output.box), 1).data());
        writer->finish();
      },
      DataError);
  expect_untouched();
}

TEST(OpenWriter, RefusesUnknownExtensionsAndMissingFolders) {
  const TempDir folder;
  EXPECT_THROW(open_writer(folder / "a.xlsx", {}), UsageError);
  EXPECT_THROW(open_writer(folder / "a", {}), UsageError);
  EXPECT_THROW(open_writer(folder / "none/a.NC", {}), DataError);
}

class Replacing : public testing::Test {
 protected:
  void image(const char* data, const char* header) const {
    write_file(folder / data, std::string(100, '1'));
    write_file(folder / header, "ENVI\nsamples = 100\nlines = 1\nbands = 1\ndata type = 1\n");
  }
  bool replaces(const char* output, const char* input) const {
    return io::would_replace(folder / output, {folder / input});
  }

  const TempDir folder;
};

TEST_F(Replacing, KnowsBothFilesOfAnImageByEitherName) {
  image("a.img", "a.img.hdr");
  image("b.img", "b.hdr");
  for (const char* input : {"a.img", "a.img.hdr"}) {
    for (const char* output : {"a.img", "a.img.hdr", "a.hdr"})
      EXPECT_TRUE(replaces(output, input)) << input << " to " << output;
    for (const char* output : {"a.dat", "a.sli", "a.nc", "b.img"})
      EXPECT_FALSE(replaces(output, input)) << input << " to " << output;
  }
  for (const char* input : {"b.img", "b.hdr"}) {
    EXPECT_TRUE(replaces("b.img", input)) << input;
    EXPECT_TRUE(replaces("b.hdr", input)) << input;
    EXPECT_FALSE(replaces("b.dat", input)) << input;
  }
}

TEST_F(Replacing, KnowsAHeaderThatTheOutputWouldTakeOver) {
  image("a.bil", "a.hdr");
  EXPECT_FALSE(replaces("a.img", "a.bil"));
  write_file(folder / "a.img", "old");
  EXPECT_TRUE(replaces("a.img", "a.bil"));
}

TEST_F(Replacing, AllowsAnEarlierOutputThatIsNamedAfterItsInput) {
  image("a.img", "a.hdr");
  write_file(folder / "a.nc", std::string("CDF\1") + std::string(200, '\0'));
  write_file(folder / "a.scout", std::string(200, ' '));
  write_file(folder / "a", "field f = 1;");
  for (const char* input : {"a.nc", "a.scout", "a", "absent"})
    EXPECT_FALSE(replaces("a.img", input)) << input;
}

}  // namespace
}  // namespace sounder::test
