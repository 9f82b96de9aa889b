#include <filesystem>
#include <sstream>

#include "core/io/open.h"
#include "tests/cli/program.h"
#include "tests/support/clearing.h"
#include "tests/support/noise_cube.h"

namespace sounder::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

std::string joined(const Words& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  return text;
}

class MapReduce : public Program {
 protected:
  std::string output(const Words& call, const std::string& input = "") const {
    const Ended ended = run(call, input);
    EXPECT_EQ(ended.status, 0) << ended.errors;
    return ended.out;
  }
  std::string tasks(const Words& search) const {
    return output(Words{"split"} + search + Words{"--tasks", "5"});
  }
  std::string direct(const Words& search, const std::string& name = "direct.csv") const {
    json(search + Words{"--out", folder / name});
    return read_file(folder / name);
  }
  void expect_refusal(const Words& call, const std::string& input, const std::string& cause) const {
    const Ended ended = run(call, input);
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.errors, HasSubstr(cause));
    EXPECT_EQ(ended.out, "");
  }

  const std::string file = write_noise_cube(folder / "a b\t100%41 é\xff", 4, 300, 530);
  const Words regions{"regions", file, "--var", "data", "--rate", "0.4", "--max-size", "3,3"};
  const Words paths{"paths", file,         "--var", "data * 2", "--along", "band",    "--abrupt",
                    "10%",   "--sameness", "0.6",   "--at",     "x=7:500", "--where", "data > 101"};
};

TEST_F(MapReduce, GivesTheSameBytesInAnyOrderAndAfterRetries) {
  for (const Words& search : {regions, paths}) {
    const std::string expected = direct(search);
    const Words all = lines_of(tasks(search));
    ASSERT_GE(all.size(), 5U);
    EXPECT_GT(lines_of(expected).size(), 2048 * all.size());
    std::string mapped = output({"map"}, joined(all));
    // Other attempts: with NLineInputFormat's key and less memory, and one that was killed.
    const std::string again = output({"map", "--memory-limit", "256K"}, "4711\t" + all[1] + "\r\n");
    EXPECT_THAT(mapped, HasSubstr(again));
    Words lines = lines_of(mapped + again + again.substr(0, again.size() / 2));
    std::ranges::sort(lines);
    EXPECT_TRUE(output({"reduce"}, joined(lines)) == expected);
    std::ranges::shuffle(lines, std::mt19937(1));
    const std::string printed =
        output({"reduce", "--out", folder / "r.csv", "--json"}, joined(lines));
    EXPECT_TRUE(read_file(folder / "r.csv") == expected);
    EXPECT_EQ(nlohmann::json::parse(printed), json(search));
    EXPECT_TRUE(std::ranges::all_of(joined(all) + mapped, [](char c) {
      return (c >= ' ' && c <= '~') || c == '\t' || c == '\n';
    }));
    for (const std::string& line : all) EXPECT_EQ(std::ranges::count(line, '\t'), 1);
  }
}

TEST_F(MapReduce, KeepsTheLargestCoversAndWritesGeoJson) {
  const auto mapped = [&](const Words& search) { return output({"map"}, tasks(search)); };
  const Words top = regions + Words{"--top", "7"};
  EXPECT_EQ(output({"reduce"}, mapped(top)), direct(top));
  EXPECT_EQ(nlohmann::json::parse(output({"reduce", "--json"}, mapped(top))), json(top));

  output({"reduce", "--json", "--coverage", folder / "r.nc"}, mapped(regions));
  json(regions + Words{"--coverage", folder / "direct.nc"});
  const auto counts = [&](const char* name) {
    const FieldPtr field = open_dataset({{folder / name}})->find("coverage");
    return read_values(*field, field->grid().whole());
  };
  EXPECT_TRUE(counts("r.nc") == counts("direct.nc"));

  const Words yearly{"paths",       write_clearing(folder),
                     "--var",       "data",
                     "--along",     "time",
                     "--abrupt",    "1000",
                     "--sameness",  "1",
                     "--direction", "decrease",
                     "--composite", "year"};
  output({"reduce", "--out", folder / "r.geojson"}, mapped(yearly));
  EXPECT_EQ(read_file(folder / "r.geojson"), direct(yearly, "direct.geojson"));
}

TEST_F(MapReduce, PassesOnThatNothingIsFound) {
  const Words never{"paths", write_clearing(folder), "--var", "data", "--along", "time", "--abrupt",
                    "20%",   "--sameness",           "1"};
  const Ended ended = run({"reduce"}, output({"map"}, tasks(never)));
  EXPECT_EQ(ended.out, direct(never));
  EXPECT_THAT(ended.errors, HasSubstr("never increases"));
}

TEST_F(MapReduce, NoticesWhatIsMissingMixedUpOrChanged) {
  const Words all = lines_of(tasks(regions));
  const std::string mapped = output({"map"}, joined(all));
  const Words reduce{"reduce", "--out", folder / "r.csv"};
  for (const char* lost : {"-000003-", "-000003-000000\t", "-000003-000002\t"}) {
    Words lines = lines_of(mapped);
    std::erase_if(lines, [&](const std::string& line) { return line.find(lost) == 16; });
    expect_refusal(reduce, joined(lines), "for 1 of 6 tasks, counted from 0: 3.");
  }
  std::string flipped = mapped;
  flipped[100] ^= 1;
  expect_refusal(reduce, flipped, "counted from 0: 0.");
  expect_refusal(reduce, mapped + output({"map"}, tasks(paths)), "more than one job");
  expect_refusal(reduce, "", "no task that map has finished");
  expect_refusal(reduce, joined(all), "they go to map");
  expect_refusal({"map"}, all[0].substr(0, 90), "line 1 is no task");
  EXPECT_FALSE(std::filesystem::exists(folder / "r.csv"));

  const std::string stem = file.substr(0, file.size() - 4);
  const std::string cells = read_file(stem + ".img");
  write_file(stem + ".img", cells.substr(4) + cells.substr(0, 4));
  expect_refusal(reduce, mapped + output({"map"}, all[2]), "two attempts at task 2");
  write_noise_cube(stem, 5, 300, 530);
  expect_refusal({"map"}, all[0], "has changed since it was split");
}

TEST_F(MapReduce, SplitRefusesAWrongCall) {
  expect_failure({"split", file, "--var", "data"}, 2, "paths or regions");
  expect_failure({"split", "regions", file, "--var", "data", "--rate", "0.1"}, 2,
                 "--max-size is required");
  expect_failure(Words{"split"} + regions + Words{"--along", "x"}, 2, "no option of regions");
  expect_failure(Words{"split"} + regions + Words{"--out", "r.csv"}, 2, "is for reduce");
}

TEST_F(MapReduce, GivesTheSameBytesOnSpark) {
  const char* environment = std::getenv("SOUNDER_TEST_SPARK");
  if (environment == nullptr) GTEST_SKIP() << "Spark isn't set up; ./dev test --cluster does that";
  const std::string bin = std::string(environment) + "/bin/";
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("sounder");
  const Words submit{"env",
                     "SPARK_LOCAL_IP=127.0.0.1",
                     "SPARK_LOCAL_HOSTNAME=localhost",
                     "PYSPARK_PYTHON=" + bin + "python",
                     bin + "spark-submit",
                     "--master",
                     "local[2,2]",
                     "--conf",
                     "spark.driver.bindAddress=127.0.0.1",
                     "--conf",
                     "spark.driver.host=127.0.0.1",
                     "--conf",
                     "spark.ui.enabled=false",
                     "--conf",
                     "spark.local.dir=" + folder.path(),
                     std::string(SOUNDER_SOURCE_DIR) + "/cluster/spark_search.py"};
  // The first attempt at some task dies half-way, so Spark runs it again.
  const std::string flaky = folder / "flaky";
  write_file(flaky, "#!/bin/sh\nif [ $1 = map ] && mkdir \"$0.failed\" 2>/dev/null; then '" +
                        program + "' \"$@\" | head -c 50000; exit 1; fi\nexec '" + program +
                        "' \"$@\"\n");
  std::filesystem::permissions(flaky, std::filesystem::perms::owner_all);
  // Java passes only text on.
  const std::string plain = write_noise_cube(folder / "a b\tc", 4, 300, 530);
  for (Words search : {regions, paths}) {
    search[1] = plain;
    std::string command;
    for (const std::string& word :
         submit + search + Words{"--tasks", "3", "--sounder", flaky, "--out", folder / "spark.csv"})
      command.append(" '").append(word).append("'");
    command.append(" >'").append(folder / "log").append("' 2>&1");
    ASSERT_EQ(std::system(command.c_str()), 0) << read_file(folder / "log");
    EXPECT_TRUE(read_file(folder / "spark.csv") == direct(search));
  }
  EXPECT_TRUE(std::filesystem::exists(flaky + ".failed"));
}

}  // namespace
}  // namespace sounder::test
