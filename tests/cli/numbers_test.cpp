#include "core/io/open.h"
#include "tests/cli/program.h"
#include "tests/support/levitus.h"
#include "tests/support/reference.h"

namespace sounder::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr int kLevel = 180 * 360;

std::vector<double> values_in(const std::string& path, const char* name) {
  const FieldPtr field = open_dataset({{path}})->find(name);
  return read_values(*field, field->grid().whole());
}

void expect_statistics(const json& actual, const ReferenceStatistics& expected) {
  EXPECT_EQ(actual["count"], expected.count);
  EXPECT_EQ(actual["min"], expected.min);
  EXPECT_EQ(actual["max"], expected.max);
  EXPECT_NEAR(actual["mean"], expected.mean, 1e-9);
  EXPECT_NEAR(actual["std"], expected.deviation, 1e-9);
  EXPECT_NEAR(actual["weight"], expected.weight, 1e-9 * expected.weight);
}

TEST_F(Program, InfoListsVariablesAndAxes) {
  const auto info = json({"info", levitus});
  EXPECT_EQ(info["variables"][0]["name"], "TEMP");
  EXPECT_EQ(info["variables"][0]["dims"], json::array({"ZAXLEVITR", "YAXLEVITR", "XAXLEVITR"}));
  EXPECT_EQ(info["variables"][0]["shape"], json::array({20, 180, 360}));
  EXPECT_EQ(info["variables"][1]["units"], "PPT");
  EXPECT_EQ(info["axes"][2], json::parse(R"({"name": "ZAXLEVITR", "role": "z", "size": 20,
                                             "units": "METERS", "first": 0, "last": 5000})"));
  EXPECT_TRUE(info["notices"].is_array());
  EXPECT_THAT(json({"info", sample_path("monthly_navy_winds.cdf")})["axes"][2]["first"],
              testing::StartsWith("1982-01-16"));
  EXPECT_THAT(run({"info", levitus}).out, HasSubstr("20 × 180 × 360"));
}

TEST_F(Program, StatsCutThenNarrowThenWeigh) {
  const auto temp = levitus_values("TEMP");
  const auto salt = levitus_values("SALT");
  expect_statistics(json({"stats", levitus, "--var", "TEMP"}), reference_statistics(temp));
  expect_statistics(json({"stats", levitus, "--var", "TEMP", "--memory-limit", "1M"}),
                    reference_statistics(temp));

  const std::vector<Point> triangle{{33, -2}, {37, 5}, {35, 30}};
  std::vector<float> kept;
  std::vector<double> areas;
  for (int i = 2 * kLevel; i < 6 * kLevel; ++i) {
    kept.push_back(salt[i] > 34.7F && reference_inside(triangle, salt[i], temp[i]) ? temp[i] : NAN);
    const double south = (i / 360 % 180 - 90) * M_PI / 180;
    areas.push_back(6371e3 * 6371e3 * M_PI / 180 *
                    (std::sin(south + M_PI / 180) - std::sin(south)));
  }
  std::vector<std::string> call{
      "stats", "--at",    "ZAXLEVITR=2:5", levitus,   "--var",
      "TEMP",  "--where", "SALT > 34.7",   "--lasso", "SALT,TEMP=33,-2 37,5 35,30"};
  expect_statistics(json(call), reference_statistics(kept));
  call.insert(call.end(), {"--weight", "area"});
  expect_statistics(json(call), reference_statistics(kept, areas));
}

TEST_F(Program, StatsOfNoCellsAreNull) {
  EXPECT_EQ(json({"stats", levitus, "--var", "-TEMP", "--where", "TEMP > 99"}),
            json::parse(
                R"({"count": 0, "min": null, "max": null, "mean": null, "std": null, "weight": 0,
              "average": null, "average_by": "volume", "units": "DEG C"})"));
}

TEST_F(Program, HistWritesCountsWithYFirst) {
  const auto temp = levitus_values("TEMP");
  const auto salt = levitus_values("SALT");
  std::vector<double> expected(7 * 5);
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < temp.size(); ++i) {
    const int column = reference_bin(salt[i], 33, 37, 7);
    const int row = reference_bin(temp[i], -2, 25, 5);
    if (column < 0 || row < 0) continue;
    ++expected[row * 7 + column];
    ++total;
  }
  const std::string out = folder / "h.nc";
  EXPECT_EQ(json({"hist", levitus, "--x", "SALT", "--y", "TEMP", "--bins", "7,5", "--range",
                  "33,37,-2,25", "--out", out})["count"],
            total);
  EXPECT_EQ(values_in(out, "count"), expected);
  EXPECT_EQ(json({"info", out})["variables"][0]["dims"], json::array({"y", "x"}));

  json({"hist", levitus, "--x", "TEMP", "--bins", "1", "--out", out});
  EXPECT_THAT(values_in(out, "count"), testing::ElementsAre(reference_statistics(temp).count));
}

TEST_F(Program, EvalKeepsTheGridAndBlanksWhatIsLeftOut) {
  const auto temp = levitus_values("TEMP");
  const std::string out = folder / "r.nc";
  json({"eval", levitus, "--expr", "TEMP * 1.8 + 32", "--at", "ZAXLEVITR=3", "--where", "y > 0",
        "--out", out});
  const std::vector<double> result = values_in(out, "result");
  ASSERT_EQ(result.size(), static_cast<std::size_t>(kLevel));
  for (int i = 0; i < kLevel; ++i) {
    const float expected = i >= kLevel / 2 ? temp[3 * kLevel + i] * 1.8F + 32 : NAN;
    ASSERT_THAT(static_cast<float>(result[i]), testing::NanSensitiveFloatEq(expected)) << i;
  }
  EXPECT_THAT(values_in(out, "ZAXLEVITR"), testing::ElementsAre(30));
}

TEST_F(Program, AWrongCallEndsWithTwoAndNamesTheCause) {
  expect_failure({"stats", levitus}, 2, "--var");
  expect_failure({"stat", levitus, "--var", "TEMP"}, 2, "Did you mean stats?");
  expect_failure({"stats", levitus, "--var", "temp"}, 2, "Did you mean TEMP?");
  expect_failure({"stats", levitus, "--var", "TEMP", "--at", "ZAXLEVITR=20"}, 2, "0 up to 19");
  expect_failure({"stats", levitus, "--var", "TEMP", "--at", "ZAX=1"}, 2, "Did you mean ZAXLEVITR");
  expect_failure({"stats", levitus, "--var", "TEMP", "--lasso", "SALT,TEMP=1,2 3,4"}, 2, "three");
  expect_failure({"stats", levitus, "--var", "TEMP", "--memory-limit", "lots"}, 2, "256M");
  expect_failure({"hist", levitus, "--x", "TEMP", "--y", "SALT", "--bins", "20000"}, 2, "2^28");
  expect_failure({"hist", levitus, "--x", "TEMP", "--bins", "9", "--range", "5,5"}, 2, "below");
  expect_failure({"render", levitus, "--out", folder / "a.bmp"}, 2, ".png");
  expect_failure({"render", levitus, "--x", "SALT", "--out", folder / "a.png"}, 2,
                 "--x has no meaning");
}

TEST_F(Program, ABadFileEndsWithOneAndLeavesTheOutputAlone) {
  const std::string out = folder / "r.nc";
  write_file(out, "precious");
  write_file(folder / "cut.nc", read_file(levitus).substr(0, 100'000));
  expect_failure({"eval", folder / "cut.nc", "--expr", "TEMP", "--out", out}, 1, "cut.nc");
  expect_failure({"eval", folder / "absent.nc", "--expr", "TEMP", "--out", out}, 1, "absent.nc");
  expect_failure({"eval", levitus, "--expr", "TEMP +", "--out", out}, 2, "column 7");
  expect_failure({"eval", out, "--expr", "TEMP", "--out", out}, 2, "would replace an input");
  expect_failure({"eval", levitus, "--expr", "TEMP", "--out", folder / "no/r.nc"}, 1,
                 "can't be written");
  EXPECT_EQ(read_file(out), "precious");
}

TEST_F(Program, CudaIsAnErrorOrGivesTheCpusAnswer) {
  const auto hist = [&](const char* backend) {
    return run({"hist", levitus, "--x", "SALT", "--bins", "9", "--where", "TEMP < 4", "--backend",
                backend});
  };
  const Ended cuda = hist("cuda");
  EXPECT_EQ(hist("auto").out, hist("cpu").out);
  if (cuda.status == 0) {
    EXPECT_EQ(cuda.out, hist("cpu").out);
  } else {
    EXPECT_THAT(cuda.errors, HasSubstr("needs a GPU"));
  }
}

TEST_F(Program, HelpsAndSaysThatTheWindowNeedsADisplay) {
  EXPECT_THAT(run({"--version"}).out, testing::MatchesRegex("sounder [0-9.]+\n"));
  EXPECT_THAT(run({"--help"}).out, HasSubstr("render"));
  EXPECT_THAT(run({"hist", "--help"}).out, HasSubstr("--lasso"));
  expect_failure({levitus}, 1, "needs a display");
}

}  // namespace
}  // namespace sounder::test
