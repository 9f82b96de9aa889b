#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <thread>

#include "core/base/error.h"
#include "core/io/reader.h"
#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

class Open : public FileTest {
 protected:
  std::string small(const std::string& kind = "nc3") const {
    return netcdf(
        "dimensions: time = UNLIMITED; a = 1; x = 2; variables: int v(time, a, x); data: v = 1, 2, "
        "3, 4;",
        kind + ".nc", kind);
  }
};

TEST_F(Open, NamesTheFileAndTheCause) {
  const TempDir bare;
  mkfifo((dir / "pipe").c_str(), 0600);
  fs::create_symlink("loop", dir / "loop");
  for (const auto& [path, cause] : std::vector<std::pair<std::string, std::string>>{
           {dir / "absent.nc", "No such file"},
           {bare.path(), "directory"},
           {dir / "pipe", "not a regular file"},
           {dir / "loop", "symbolic links"},
           {file("empty.nc", ""), "empty"},
           {"file://" + small(), "URL"},
           {file("noise.nc", "\1\2\3\4\5"), "not a known format"},
           {file("page.nc", "<!DOCTYPE html>"), "web page"},
           {file("bad.nc", "CDF\1 and then nothing of the kind"), "damaged"}}) {
    EXPECT_THAT(refusal({path}), AllOf(StartsWith(path + ": "), HasSubstr(cause)));
  }
}

TEST_F(Open, SaysWhenAFileMayNotBeRead) {
  const std::string path = small();
  fs::permissions(path, fs::perms::none);
  if (access(path.c_str(), R_OK) == 0) GTEST_SKIP() << "This user may read any file.";
  EXPECT_THAT(refusal({path}), HasSubstr("Permission denied"));
}

TEST_F(Open, GoesByContentAndNotByName) {
  EXPECT_THAT(values(open(file("table.csv", read_file(small()))), "v"), are({1, 2, 3, 4}));
}

TEST_F(Open, RefusesNetcdfCutAnywhere) {
  for (const char* kind : {"nc3", "nc6", "nc5", "nc4"}) {
    const std::string bytes = read_file(small(kind));
    EXPECT_THAT(
        refusal({file("cut.nc", bytes.substr(0, bytes.size() - 1))}),
        HasSubstr(fmt::format("expected {} bytes, but it has {}", bytes.size(), bytes.size() - 1)));
    for (std::size_t length = 8; length < bytes.size(); length += 1 + length / 20) {
      EXPECT_THAT(refusal({file("cut.nc", bytes.substr(0, length))}), HasSubstr("cut short"))
          << length;
    }
  }
}

TEST_F(Open, AFileCutOrReplacedAfterOpeningIsAnError) {
  envi(1, 2, 2, "1234");
  for (const std::string& path : {small(), small("nc4"), dir / "a.img"}) {
    const FieldPtr field = open(path)->variables[0];
    const std::string bytes = read_file(path);
    fs::resize_file(path, bytes.size() - 2);
    EXPECT_THAT([&] { values(field); }, ThrowsMessage<DataError>(HasSubstr("cut short")));
    fs::rename(file("new", bytes), path);
    EXPECT_THAT([&] { values(field); }, ThrowsMessage<DataError>(HasSubstr("has changed")));
    EXPECT_EQ(values(open(path)->variables[0]).size(), 4);
  }
}

TEST_F(Open, AppliesTheUsersCorrections) {
  const std::string path = small();
  const auto d = open_dataset({{path}, {{"a", Role::x}, {"time", Role::z}}, {{"v", {3}}}});
  EXPECT_EQ(axes_of(d, "v"), "time:z a:x x:other");
  EXPECT_EQ(d->find("v")->grid().axes[1], d->find_axis("a"));
  EXPECT_THAT(values(d, "v"), are({1, 2, gap, 4}));
  EXPECT_THAT(values(open_dataset({{envi(1, 1, 2, "\1\2")}, {}, {{"data", {1}}}}), "b1"),
              are({gap, 2}));
  EXPECT_THAT(
      [&] {
        open_dataset({{path}, {{"tim", Role::z}}});
      },
      ThrowsMessage<UsageError>(HasSubstr("Did you mean time")));
  EXPECT_THROW(open_dataset({{path}, {}, {{"w", {0}}}}), UsageError);
  EXPECT_THROW(open_dataset({{dir / "a.hdr"}, {}, {}, {1}}), UsageError);
}

TEST_F(Open, ReportsProgressAndStops) {
  const Source source{{small(), small("nc4")}};
  std::vector<double> shares;
  open_dataset(source, {}, [&](double share) { shares.push_back(share); });
  EXPECT_THAT(shares, are({0.5, 1}));
  std::stop_source stop;
  EXPECT_THROW(open_dataset(source, stop.get_token(), [&](double) { stop.request_stop(); }),
               Cancelled);
}

TEST_F(Open, ThreadsOpenAndReadSideBySideInSilence) {
  const std::string path = small("nc4");
  const auto shared = open(path);
  testing::internal::CaptureStderr();
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int i = 0; i < 20; ++i)
          EXPECT_THAT(values(i % 2 == 0 ? shared : open(path), "v"), are({1, 2, 3, 4}));
      });
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

/// Each test may take 100 MB more address space than it starts with, and two seconds to open.
class Limits : public FileTest {
 protected:
  void SetUp() override {
    getrlimit(RLIMIT_AS, &before_);
#ifndef __SANITIZE_ADDRESS__
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit cap{pages * getpagesize() + 100'000'000, before_.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &cap), 0);
#endif
  }
  void TearDown() override { setrlimit(RLIMIT_AS, &before_); }

  /// The time is the processor's, so that a busy machine doesn't fail the test.
  static std::string quick_refusal(const std::string& path) {
    const std::clock_t start = std::clock();
    std::string message = refusal({path});
    EXPECT_LT(std::clock() - start, 2 * CLOCKS_PER_SEC);
    return message;
  }

 private:
  rlimit before_{};
};

TEST_F(Limits, EnviHeaderSize) {
  const std::string header = envi(1, 1, 1, "1");
  fs::resize_file(header, 2'000'000'000);
  EXPECT_THAT(quick_refusal(header), HasSubstr("limit of 16 MB"));
  EXPECT_THAT(quick_refusal(dir / "a.img"), HasSubstr("limit of 16 MB"));
}

TEST_F(Limits, Bands) {
  EXPECT_THAT(quick_refusal(envi(100'001, 1, 1, "1")), HasSubstr("limit of 100,000"));
  EXPECT_THAT(quick_refusal(envi(1, 1, 2'000'000'000, "1", {"file type = ENVI Spectral Library"})),
              HasSubstr("limit of 100,000"));
  EXPECT_THAT(quick_refusal(netcdf("dimensions: band = 100001; variables: byte v(band);")),
              HasSubstr("limit of 100,000"));
  EXPECT_EQ(quick_refusal(envi(100'000, 1, 1, std::string(100'000, '1'))), "");
}

TEST_F(Limits, SizesWhoseProductOverflows) {
  EXPECT_THAT(quick_refusal(envi(4, Index{1} << 31, Index{1} << 31, "1")), HasSubstr("overflows"));
  EXPECT_THAT(
      quick_refusal(netcdf(
          "dimensions: a = 2000000000; variables: byte v(a, a, a); v:_ChunkSizes = 1, 1, 1;")),
      HasSubstr("overflows"));
  std::string classic =
      read_file(netcdf("dimensions: a = 1; variables: int v(a, a, a);", "b.nc", "nc3"));
  classic[24] = '\x7f';  // The dimension's length.
  EXPECT_THAT(quick_refusal(file("b.nc", classic)), HasSubstr("overflows"));
}

TEST_F(Limits, NothingIsAllocatedByWhatAHeaderClaims) {
  const std::string map = "map info = {UTM, 1, 1, 0, 0, 1, 1}";
  EXPECT_THAT(quick_refusal(envi(1, 2'000'000'000, 2'000'000'000, "1", {map})),
              HasSubstr("cut short"));
  EXPECT_THAT(
      quick_refusal(envi(1, 2'000'000'000, 1, "\x1f\x8b\x08", {map, "file compression = 1"})),
      HasSubstr("cut short"));
  std::string classic = read_file(netcdf("dimensions: a = 1;", "b.nc", "nc3"));
  classic[12] = '\x7f';  // The number of dimensions.
  EXPECT_THAT(quick_refusal(file("b.nc", classic)), HasSubstr("header"));
  EXPECT_EQ(
      quick_refusal(netcdf(
          R"(dimensions: x = 2000000000; y = 16000000; variables: double x(x); x:_ChunkSizes = 1000;
      double y(y); y:_ChunkSizes = 1000; byte v(y, x); v:_ChunkSizes = 10, 10;)")),
      "");
}

TEST_F(Limits, StepsToJoin) {
  const std::string cdl =
      "dimensions: time = 2000000000; variables: byte v(time); v:_ChunkSizes = 9;";
  EXPECT_THAT(refusal({netcdf(cdl), netcdf(cdl, "b.nc")}), HasSubstr("limit of 2^24 steps"));
}

TEST_F(Limits, AHugeCubeOpensAndGivesASlice) {
  const std::string header = envi(5000, 1000, 1000, "", {"data type = 4"});
  fs::resize_file(dir / "a.img", 20'000'000'000);
  EXPECT_THAT(values(open(header), "b5000"), AllOf(testing::SizeIs(1'000'000), testing::Each(0)));
}

TEST(Readers, NameTheirFormatsAndFiles) {
  std::vector<std::string> entries;
  for (const io::Reader& reader : io::readers())
    entries.push_back(fmt::format("{} ({})", reader.name, reader.patterns));
  EXPECT_THAT(entries,
              testing::IsSupersetOf({"NetCDF (*.nc *.nc4 *.cdf)", "Tables (*.csv *.tsv *.txt)"}));
}

}  // namespace
}  // namespace sounder::test
