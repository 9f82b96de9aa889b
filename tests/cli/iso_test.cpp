#include <filesystem>

#include "tests/cli/program.h"
#include "tests/support/levitus.h"

namespace sounder::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Salinity where 20 °C cuts an edge of a cube without land, by the edge's ends.
std::map<std::pair<int, int>, double> salinity_at_twenty() {
  const std::vector<float> temp = levitus_values("TEMP");
  const std::vector<float> salt = levitus_values("SALT");
  std::map<std::pair<int, int>, double> found;
  for (int cube = 0; cube < 19 * 180 * 360; ++cube) {
    if (cube / 360 % 180 == 179) continue;
    // The column after the last is the first again, but in another place.
    const auto cell = [&](int c, int columns) {
      return (cube / 360 + (c >> 1 & 1) + (c >> 2) * 180) * columns +
             (cube % 360 + (c & 1)) % columns;
    };
    float sum = 0;
    for (int c = 0; c < 8; ++c) sum += temp[cell(c, 360)];
    for (int c = 0; c < 8 && !std::isnan(sum); ++c) {
      for (const int step : {1, 2, 4}) {
        const int a = cell(c, 360);
        const int b = cell(c | step, 360);
        if ((temp[a] >= 20) == (temp[b] >= 20)) continue;
        found[{cell(c, 361), cell(c | step, 361)}] =
            std::lerp<double>(salt[a], salt[b], (20.0 - temp[a]) / (temp[b] - temp[a]));
      }
    }
  }
  return found;
}

TEST_F(Program, IsoGivesTheRangeOfSalinityOnLevitussSurface) {
  const auto expected = salinity_at_twenty();
  const auto [least, most] = std::minmax_element(
      expected.begin(), expected.end(), [](auto& a, auto& b) { return a.second < b.second; });
  const auto result = json({"iso", levitus, "--var", "TEMP", "--level", "20", "--color", "SALT",
                            "--out", folder / "m.ply"});
  EXPECT_EQ(result["vertices"], expected.size());
  EXPECT_NEAR(result["color_min"], least->second, 1e-5);
  EXPECT_NEAR(result["color_max"], most->second, 1e-5);
  EXPECT_THAT(read_file(folder / "m.ply"),
              HasSubstr("property double SALT\nelement face " + result["triangles"].dump() + "\n"));

  const auto none = json({"iso", levitus, "--var", "TEMP", "--level", "-40", "--color", "SALT"});
  EXPECT_EQ(none["triangles"], 0);
  EXPECT_TRUE(none["color_min"].is_null());
}

TEST_F(Program, IsoAndItsViewsSayWhatIsWrong) {
  const std::string out = folder / "f.png";
  expect_failure({"iso", levitus, "--var", "TEMP", "--level", "warm"}, 2, "--level");
  expect_failure({"iso", levitus, "--var", "TEMP", "--level", "20", "--color", "SLAT"}, 2, "SALT");
  expect_failure({"iso", levitus, "--var", "TEMP", "--level", "20", "--out", out}, 2,
                 ".vtp or .ply");
  expect_failure({"iso", levitus, "--var", "TEMP", "--level", "20", "--at", "z=3"}, 2,
                 "two cells or more");
  expect_failure({"iso", levitus, "--var", "TEMP[:, :, 0]", "--level", "20"}, 2, "three");
  expect_failure({"render", levitus, "--view", "volume", "--level", "3", "--out", out}, 2,
                 "no meaning");
  expect_failure({"render", levitus, "--view", "volume", "--opacity", "0,2", "--out", out}, 2,
                 "between 0 and 1");
  expect_failure({"render", levitus, "--view", "iso", "--camera", "0,100", "--out", out}, 2,
                 "elevation");
  expect_failure({"render", levitus, "--view", "iso", "--exaggeration", "0", "--out", out}, 2,
                 "exaggeration");
  expect_failure({"render", levitus, "--view", "iso", "--depth", "-5", "--out", out}, 2,
                 "depth of -5");
  EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(Program, RendersInThreeDimensionsWithTextAsText) {
  for (const std::string view : {"iso", "volume"}) {
    json({"render", levitus, "--view", view, "--size", "801x503", "--out", folder / "f.png"});
    EXPECT_EQ(read_file(folder / "f.png").substr(12, 12),
              std::string("IHDR\0\0\3\41\0\0\1\367", 12));
    json({"render", levitus, "--view", view, "--title", "<T & S>", "--size", "800x500", "--out",
          folder / "f.svg"});
    EXPECT_THAT(read_file(folder / "f.svg"),
                AllOf(HasSubstr(">&lt;T &amp; S&gt;<"), HasSubstr(">Depth (m)<"),
                      HasSubstr(">Latitude<"), HasSubstr(">180°<"),
                      HasSubstr(view == "iso" ? ">SALINITY (ppt)<" : ">TEMPERATURE (°C)<")));
    json({"render", levitus, "--view", view, "--size", "400x300", "--out", folder / "f.pdf"});
    EXPECT_THAT(read_file(folder / "f.pdf"), HasSubstr("/FontFile"));
  }
}

TEST_F(Program, RendersRealOceanGridsInThreeDimensions) {
  if (real_data_path("").empty()) GTEST_SKIP() << "the collection of real data is absent";
  for (const char* file :
       {"ocean/Arctic20_1to5Feb_2016.nc", "ocean/croco_his.nc",
        "ocean/CESM_BGC_coarse_global_clim.nc", "hyperspectral/jasper_ridge.hdr"}) {
    for (const char* view : {"iso", "volume"}) {
      const Ended ended = run({"render", real_data_path(file), "--view", view, "--size", "400x300",
                               "--out", folder / "f.png"});
      EXPECT_EQ(ended.status, 0) << file << ended.errors;
    }
  }
}

}  // namespace
}  // namespace sounder::test
