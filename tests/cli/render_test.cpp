#include <filesystem>

#include "tests/cli/program.h"

namespace sounder::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST_F(Program, RendersEveryViewAtTheSizeAskedFor) {
  for (const char* view : {"slice", "scatter", "hist2d", "ts", "profile", "correlation"}) {
    const std::string out = folder / "figure.png";
    EXPECT_TRUE(
        json({"render", levitus, "--view", view, "--size", "1025x513", "--out", out}).is_object());
    // A PNG's width and height follow "IHDR", big-endian.
    EXPECT_EQ(read_file(out).substr(12, 12), std::string("IHDR\0\0\4\1\0\0\2\1", 12)) << view;
  }
}

TEST_F(Program, DrawingsKeepTextAsText) {
  const std::string out = folder / "figure.svg";
  json({"render", levitus, "--view", "scatter", "--x", "SALT", "--y", "TEMP", "--at", "ZAXLEVITR=0",
        "--highlight", "TEMP > 29", "--title", "<b>T & S</b>", "--out", out});
  EXPECT_THAT(read_file(out),
              AllOf(HasSubstr(">SALINITY (ppt)<"), HasSubstr(">&lt;b&gt;T &amp; S&lt;/b&gt;<"),
                    HasSubstr(">42,164 points<"), HasSubstr("TEMP &gt; 29: ")));
  json({"render", levitus, "--out", folder / "figure.pdf"});
  EXPECT_THAT(read_file(folder / "figure.pdf"),
              AllOf(testing::StartsWith("%PDF"), HasSubstr("/FontFile")));
}

TEST_F(Program, RendersEveryRealFileOrSaysWhyNot) {
  const std::string collection = real_data_path("");
  if (collection.empty()) GTEST_SKIP() << "the collection of real data is absent";
  int drawn = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(collection)) {
    if (entry.path().extension() != ".nc" && entry.path().extension() != ".hdr") continue;
    for (const char* view : {"slice", "hist2d"}) {
      const Ended ended = run(
          {"render", entry.path(), "--view", view, "--size", "400x300", "--out", folder / "f.png"});
      drawn += ended.status == 0 ? 1 : 0;
      if (ended.status != 0) {
        EXPECT_THAT(ended.errors, HasSubstr("no plane")) << entry.path();
      }
    }
  }
  EXPECT_GT(drawn, 40);
}

}  // namespace
}  // namespace sounder::test
