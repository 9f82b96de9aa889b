#include "core/base/embedded.h"
#include "core/io/open.h"
#include "core/lang/builtins/builtin.h"
#include "tests/cli/program.h"
#include "tests/support/levitus.h"

namespace sounder {

/// The manual's pages on the language, and the examples.
const std::vector<EmbeddedFile>& written_programs();

namespace test {
namespace {

class Programs : public Program {
 protected:
  std::string saved(const std::string& source) const {
    write_file(folder / "p.scout", source);
    return folder / "p.scout";
  }

  /// Its pictures are drawn and its fields hold values.
  void expect_to_work(const std::string& source) const {
    SCOPED_TRACE(source);
    const bool for_coads =
        source.find("SST") != std::string::npos || source.find("UWND") != std::string::npos;
    const std::string data = for_coads ? sample_path("coads_climatology.cdf") : levitus;
    const bool draws = source.find("render ") != std::string::npos;
    if (draws) {
      json({"run", saved(source), data, "--size", "400x300", "--out", folder / "r.png"});
      EXPECT_GT(read_file(folder / "r.png").size(), 10'000);
    }
    if (!draws || source.find("field ") != std::string::npos) {
      EXPECT_GT(json({"run", saved(source), data, "--out", folder / "r.nc"})["count"], 1000);
    }
  }
};

TEST_F(Programs, WritesEveryFieldWithItsOwnCells) {
  const std::string program = saved(
      "param float by = 1; field warmer = TEMP + by; field column = max(TEMP, along: z);"
      "with (shapeof(TEMP[:, :, 2:2])) field third = TEMP;");
  EXPECT_EQ(json({"run", program, levitus, "--set", "by=-2", "--out", folder / "r.nc"})["fields"],
            nlohmann::json({"warmer", "column", "third"}));
  const DatasetPtr written = open_dataset({{folder / "r.nc"}});
  const auto at = [&](const char* name, Box box) {
    box.insert(box.end(), {{90, 1}, {160, 1}});
    return read_values(*written->find(name), box)[0];
  };
  const std::vector<float> temp = levitus_values("TEMP");
  const int cell = 90 * 360 + 160;
  EXPECT_EQ(at("warmer", {{5, 1}}), temp[5 * 180 * 360 + cell] - 2);
  EXPECT_EQ(at("column", {}), temp[cell]);
  EXPECT_EQ(at("third", {{0, 1}}), temp[2 * 180 * 360 + cell]);
  EXPECT_EQ(written->find("third")->grid().axes[0]->values, std::vector<double>{20});
}

TEST_F(Programs, OtherSubcommandsCanUseWhatAProgramPublishes) {
  const std::string program =
      saved("param int top = 28; field twice = 2 * TEMP; select warm = TEMP > top;");
  const auto direct = json({"stats", levitus, "--var", "2 * TEMP", "--where", "TEMP > 29"});
  EXPECT_EQ(json({"stats", levitus, "--program", program, "--set", "top=29", "--var", "twice",
                  "--where", "warm"}),
            direct);
}

TEST_F(Programs, SaysWhatIsWrong) {
  const std::string out = folder / "r.png";
  expect_failure({"run", saved("\nfield r = TMEP;"), levitus, "--out", out}, 2,
                 "p.scout: line 2, column 11: there is no variable 'TMEP'. Did you mean TEMP?");
  expect_failure({"run", folder / "absent.scout", levitus, "--out", out}, 1, "absent.scout");
  expect_failure({"run", saved("field r = TEMP;"), levitus, "--out", out}, 2, "no render block");
  expect_failure({"run", saved(""), levitus, "--out", folder / "r.nc"}, 2, "declares no field");
  expect_failure({"run", saved("field a = TEMP, b = a;"), levitus, "--out", folder / "r.csv"}, 2,
                 "write NetCDF");
  expect_failure(
      {"run", saved("param float level = 1;"), levitus, "--set", "levle=2", "--out", out}, 2,
      "Did you mean level?");
  expect_failure(
      {"run", saved("render scatter with (SALT, TEMP);"), levitus, "--bare", "--out", out}, 2,
      "--bare");
  expect_failure({"run", saved("with (shapeof(TEMP[:, :, 2])) field r = TEMP;"), levitus, "--at",
                  "z=3:4", "--out", folder / "r.nc"},
                 2, "--at");
  expect_failure({"run", "/dev/zero", levitus, "--out", out}, 1, "/dev/zero");
}

TEST_F(Programs, TheManualsProgramsAndTheExamplesWork) {
  int programs = 0;
  for (const auto& [path, text] : written_programs()) {
    const std::string page = text;
    if (std::string_view(path).ends_with(".scout")) expect_to_work(page);
    const std::string fence = "```scout\n";
    for (std::size_t at = page.find(fence); at != std::string::npos;
         at = page.find(fence, at), ++programs) {
      at += fence.size();
      expect_to_work(page.substr(at, page.find("```", at) - at));
    }
  }
  EXPECT_GE(programs, 5);
}

TEST(Manual, NamesEveryFunction) {
  std::string pages;
  for (const EmbeddedFile& file : written_programs()) {
    if (std::string_view(file.path).ends_with(".md")) pages += file.text;
  }
  for (const lang::Builtin& builtin : lang::builtins()) {
    EXPECT_THAT(pages, testing::ContainsRegex("[` ]" + std::string(builtin.name) + "[`( ]"))
        << builtin.name;
  }
}

}  // namespace
}  // namespace test
}  // namespace sounder
