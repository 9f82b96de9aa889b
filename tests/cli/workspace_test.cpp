#include <algorithm>
#include <filesystem>

#include "core/io/open.h"
#include "tests/cli/program.h"
#include "tests/support/levitus.h"

namespace sounder::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Big-endian, at that offset from a PNG chunk's name.
std::uint32_t png_number(const std::string& file, const char* chunk, std::size_t offset) {
  const std::string bytes = read_file(file);
  std::uint32_t number = 0;
  for (const unsigned char byte : bytes.substr(bytes.find(chunk) + 4 + offset, 4))
    number = number << 8 | byte;
  return number;
}

TEST_F(Program, AFigureForPrintHasItsMillimetresInEveryFormat) {
  const auto render = [&](const std::string& name) {
    json({"render", levitus, "--width", "127", "--height", "76.2", "--dpi", "200", "--out",
          folder / name});
    return read_file(folder / name);
  };
  render("f.png");
  EXPECT_EQ(png_number(folder / "f.png", "IHDR", 0), 1000U);
  EXPECT_EQ(png_number(folder / "f.png", "IHDR", 4), 600U);
  EXPECT_EQ(png_number(folder / "f.png", "pHYs", 0), 7874U);  // dots a metre
  EXPECT_THAT(render("f.svg"), HasSubstr(R"(width="127mm" height="76.2mm")"));
  EXPECT_THAT(render("f.pdf"), HasSubstr("MediaBox [0 0 360.000000 216.000000]"));
  // The tag for the width, as one short number.
  EXPECT_THAT(render("f.tif"),
              AllOf(StartsWith("II*"), HasSubstr(std::string("\0\1\3\0\1\0\0\0\xe8\3", 10))));

  json({"render", levitus, "--size", "801x403", "--dpi", "600", "--out", folder / "f.png"});
  EXPECT_EQ(png_number(folder / "f.png", "IHDR", 0), 801U);
  EXPECT_EQ(png_number(folder / "f.png", "pHYs", 0), 23622U);
  expect_failure({"render", levitus, "--width", "20", "--out", folder / "f.png"}, 2, "too narrow");
  expect_failure({"render", levitus, "--dpi", "4000", "--out", folder / "f.png"}, 2,
                 "16384 pixels");
}

TEST_F(Program, PanelsAreLetteredAndLabelsStayText) {
  json({"render", levitus, "--view", "slice,ts,profile", "--title", "A\1 <title>", "--bar-label",
        "T & more", "--highlight", "TEMP > 29", "--no-counts", "--background", "clear", "--out",
        folder / "f.svg"});
  EXPECT_THAT(read_file(folder / "f.svg"),
              AllOf(HasSubstr(">(a) TEMP"), HasSubstr(">(b) "), HasSubstr(">(c) "),
                    HasSubstr(">A  &lt;title&gt;<"), HasSubstr(">T &amp; more<"),
                    HasSubstr(">TEMP &gt; 29<"), Not(HasSubstr(" cells<"))));
}

TEST_F(Program, AnAxisShowsTheRangeAskedFor) {
  json({"render", levitus, "--view", "scatter", "--x-range", "34.9,34.1", "--out",
        folder / "f.svg"});
  EXPECT_THAT(read_file(folder / "f.svg"),
              AllOf(HasSubstr(">34.4<"), HasSubstr(">25<"), Not(HasSubstr(">35<"))));
  expect_failure({"render", levitus, "--y-range", "1,1", "--out", folder / "f.svg"}, 2,
                 "must differ");
}

TEST_F(Program, AWorkspaceGivesTheSameFigureAndTakesOtherData) {
  const std::string saved = folder / "w.sounder";
  write_file(folder / "run1.nc", read_file(levitus));
  write_file(folder / "p.scout",
             "param float t = 20; select warm = TEMP > t; field both = TEMP + SALT;");
  std::vector<std::string> call{"render",    folder / "run1.nc",
                                "--program", folder / "p.scout",
                                "--view",    "slice,hist2d",
                                "--var",     "both",
                                "--at",      "z=2",
                                "--dpi",     "100",
                                "--out",     folder / "direct.png"};
  json(call);
  call.back() = saved;
  json(call);
  json({"render", saved, "--out", folder / "saved.png"});
  EXPECT_TRUE(read_file(folder / "saved.png") == read_file(folder / "direct.png"));

  std::filesystem::remove(folder / "run1.nc");
  expect_failure({"render", saved, "--out", folder / "f.png"}, 1, "run1.nc is not there");
  json({"render", saved, "--data", levitus, "--out", folder / "other.png"});
  EXPECT_TRUE(read_file(folder / "other.png") == read_file(folder / "direct.png"));
  json({"render", saved, "--data", levitus, "--set", "t=50", "--panels", "2", "--out",
        folder / "f.svg"});
  EXPECT_THAT(read_file(folder / "f.svg"), AllOf(HasSubstr(">warm: 0<"), Not(HasSubstr("(a)"))));

  expect_failure(
      {"render", saved, "--data", sample_path("coads_climatology.cdf"), "--out", folder / "f.png"},
      1, "can't be used on");
  expect_failure({"render", saved, "--var", "SALT", "--out", folder / "f.png"}, 2,
                 "has its own views");
  expect_failure({"stats", saved, "--var", "SALT"}, 2, "takes data files");
}

TEST_F(Program, ANewerWorkspaceIsRefusedAndLeftAlone) {
  const std::string text = R"({"format": "sounder workspace", "version": 99})";
  write_file(folder / "w.sounder", text);
  expect_failure({"render", folder / "w.sounder", "--out", folder / "w.sounder"}, 1,
                 "newer Sounder");
  EXPECT_EQ(read_file(folder / "w.sounder"), text);
}

TEST_F(Program, FramesAreNumberedAndShareOneColourRange) {
  const auto result = json({"render", levitus, "--animate", "z", "--at", "z=0:15", "--size",
                            "400x300", "--out", folder / "f.svg"});
  ASSERT_EQ(result["files"].size(), 16U);
  EXPECT_EQ(result["files"][15], folder / "f_0015.svg");
  // No water is near 25 °C at that depth.
  EXPECT_THAT(read_file(folder / "f_0015.svg"), AllOf(HasSubstr("1500"), HasSubstr(">20<")));
  expect_failure({"render", levitus, "--out", folder / "f.mp4"}, 2, "needs --animate");
}

TEST_F(Program, AFrameWithoutValuesWidensNoColoursOrAxes) {
  for (const std::string view : {"slice", "scatter"}) {
    const auto first_frame = [&](const std::string& levels) {
      json({"render", levitus, "--view", view, "--where", "z < 15 && SALT > 34 && TEMP > 20",
            "--animate", "z", "--at", levels, "--size", "400x300", "--out", folder / "f.png"});
      return read_file(folder / "f_0000.png");
    };
    // The third level lies at 20 m.
    EXPECT_TRUE(first_frame("z=0:2") == first_frame("z=0:1")) << view;
  }
}

TEST_F(Program, AFilmIsWrittenWhereFfmpegIs) {
  const Ended ended = run({"render", levitus, "--animate", "z", "--at", "z=0:2", "--size",
                           "401x301", "--out", folder / "-a b:c.mp4"});
  if (ended.errors.find("needs ffmpeg") != std::string::npos) {
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    GTEST_SKIP() << "ffmpeg isn't installed";
  }
  ASSERT_EQ(ended.status, 0) << ended.errors;
  // The table of samples: flags, a common size, and how many there are.
  EXPECT_EQ(png_number(folder / "-a b:c.mp4", "stsz", 8), 3U);
}

TEST_F(Program, SelectWritesCellsMaskAndStatistics) {
  const std::vector<float> temperature = levitus_values("TEMP");
  const auto warm = std::ranges::count_if(temperature, [](float t) { return t > 29; });
  const auto result =
      json({"select", levitus, "--where", "-TEMP < -29", "--cells", folder / "c.csv", "--mask",
            folder / "m.nc", "--stats", folder / "s.csv"});
  EXPECT_EQ(result, (nlohmann::json{{"cells", warm}, {"mask", warm}, {"stats", 4}}));

  std::istringstream table(read_file(folder / "c.csv"));
  std::string line;
  std::getline(table, line);
  EXPECT_EQ(line, "ZAXLEVITR,YAXLEVITR,XAXLEVITR,TEMP,SALT");
  Index rows = 0;
  for (; std::getline(table, line); ++rows) {
    std::array<float, 4> cell{};
    std::ranges::replace(line, ',', ' ');
    std::istringstream(line) >> cell[0] >> cell[1] >> cell[2] >> cell[3];
    if (cell[0] > 0) continue;
    ASSERT_EQ(cell[3], temperature[levitus_cell(cell[2], cell[1])]);
  }
  EXPECT_EQ(rows, warm);

  const FieldPtr mask = open_dataset({{folder / "m.nc"}})->find("mask");
  const std::vector<double> values = read_values(*mask, mask->grid().whole());
  EXPECT_TRUE(std::ranges::equal(values, temperature,
                                 [](double m, float t) { return m == (t > 29 ? 1 : 0); }));
  // The selection's name starts like a formula.
  EXPECT_THAT(read_file(folder / "s.csv"),
              HasSubstr("\n'-TEMP < -29,TEMP,DEG C," + std::to_string(warm) + ",29."));
  expect_failure({"select", levitus, "--cells", folder / "c.csv"}, 2, "nothing is selected");
}

TEST_F(Program, ACubesPixelsGetAColumnForEachBandAndItsCellsOne) {
  write_file(folder / "a.img", "\1\2\3\4\5\6");
  write_file(folder / "a.hdr", "ENVI\nsamples = 2\nlines = 1\nbands = 3\ndata type = 1\n");
  json({"select", folder / "a.hdr", "--where", "b2 > 3", "--cells", folder / "c.csv"});
  EXPECT_EQ(read_file(folder / "c.csv"), "y,x,b1,b2,b3\n0,1,2,4,6\n");
  json({"select", folder / "a.hdr", "--where", "data > 4", "--cells", folder / "c.csv"});
  EXPECT_EQ(read_file(folder / "c.csv"), "band,y,x,data\n2,0,0,5\n2,0,1,6\n");
}

TEST_F(Program, TheManPageAndCompletionsNameEveryOption) {
  EXPECT_THAT(run({"--generate", "man"}).out,
              AllOf(HasSubstr(".SS regions"), HasSubstr(R"(\-\-max\-size)")));
  write_file(folder / "complete", run({"--generate", "bash"}).out + R"(
    offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _sounder; echo "${COMPREPLY[*]}"; }
    offer sounder re; offer sounder render --pla; offer sounder render --plane x)");
  ASSERT_EQ(std::system(("cd " + folder.path() + " && bash complete >offers").c_str()), 0);
  EXPECT_THAT(read_file(folder / "offers"),
              AllOf(HasSubstr("render regions"), HasSubstr("\n--plane\nxy xz xt\n")));
}

}  // namespace
}  // namespace sounder::test
