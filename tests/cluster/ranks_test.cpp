#include <fmt/core.h>

#include <cstring>
#include <random>

#include "tests/cli/program.h"
#include "tests/support/levitus.h"
#include "tests/support/mpirun.h"

namespace sounder::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// An ENVI cube of random bytes, several of the search's blocks wide.
std::string write_noise(const TempDir& folder, int frames, int rows) {
  constexpr int kColumns = 700;
  std::mt19937 random(3);
  std::string bytes(frames * rows * kColumns, 0);
  for (char& byte : bytes) byte = static_cast<char>(20 + random() % 100);
  write_file(folder / "noise.img", bytes);
  write_file(folder / "noise.hdr",
             fmt::format("ENVI\nsamples = {}\nlines = {}\nbands = {}\ndata type = 1\n"
                         "interleave = bsq\nbyte order = 0\n",
                         kColumns, rows, frames));
  return folder / "noise.hdr";
}

/// Ways to run a call other than in one process with one engine.
class Spread : public Program, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() != "slots" && !has_mpi()) GTEST_SKIP() << "the MPI plug-in wasn't built";
  }

  /// What a call gives in that way, and alone.
  std::pair<nlohmann::json, nlohmann::json> both(const Words& call, const std::string& out = "") {
    const auto with_out = [&](const std::string& name) {
      return out.empty() ? call : call + Words{"--out", folder / (name + out)};
    };
    prefix.clear();
    const nlohmann::json alone = json(with_out("alone"));
    Words more;
    if (GetParam() == "slots") {
      more = {"--devices", "0,0"};
    } else {
      prefix = mpirun(GetParam().back() - '0');
    }
    return {json(with_out("spread") + more), alone};
  }

  void expect_same(const Words& call, const std::string& out) {
    auto [spread, alone] = both(call, out);
    spread.erase("files");
    alone.erase("files");
    EXPECT_EQ(spread, alone);
    EXPECT_GT(alone.value("count", 1000), 100);
    EXPECT_TRUE(read_file(folder / ("spread" + out)) == read_file(folder / ("alone" + out)));
  }

  const std::string coads = sample_path("coads_climatology.cdf");
  const std::string winds = sample_path("monthly_navy_winds.cdf");
};

TEST_P(Spread, CountsAreIdentical) {
  const std::vector<float> salt = levitus_values("SALT");
  const auto [stats, alone] =
      both({"stats", levitus, "--var", "SALT", "--where", "SALT > 35", "--weight", "volume"});
  EXPECT_EQ(stats["count"], std::ranges::count_if(salt, [](float own) { return own > 35; }));
  for (const char* key : {"min", "max", "mean", "std", "weight"}) {
    EXPECT_NEAR(stats[key].get<double>() / alone[key].get<double>(), 1, 1e-9) << key;
  }
  expect_same({"hist", levitus, "--x", "SALT", "--y", "TEMP", "--bins", "200", "--lasso",
               "SALT,TEMP=33,0 37,10 36,28", "--at", "ZAXLEVITR=1:17"},
              ".csv");
  expect_same({"render", levitus, "--view", "scatter", "--x", "SALT", "--y", "TEMP"}, ".png");
}

TEST_P(Spread, AddedDataSetsAndTheirReductionsAgree) {
  const auto close = [&](const Words& call, const char* key) {
    const auto [spread, alone] = both(call);
    EXPECT_EQ(spread["count"], alone["count"]);
    EXPECT_NEAR(spread[key].get<double>() / alone[key].get<double>(), 1, 1e-9) << call.back();
  };
  const Words files{coads, "--input", "lev=" + levitus, "--input", "navy=" + winds};
  close(Words{"stats"} + files + Words{"--sel", "x=-80:60", "--median", "--var", "lev.SALT"},
        "median");
  close(Words{"stats"} + files + Words{"--where", "COADSY > 0", "--var", "lev.SALT"}, "average");
  close(Words{"stats"} + files + Words{"--var", "average(anomaly(navy.UWND, by: month))"}, "std");
  close(Words{"compare"} + files + Words{"--var", "navy.UWND", "--with", "UWND"}, "rms");
}

TEST_P(Spread, CorrelationsAgree) {
  const auto [spread, alone] = both({"correlate", coads, "--vars", "SST,AIRT,SLP"});
  for (const int j : {1, 2}) {
    EXPECT_NEAR(spread["r"][0][j].get<double>(), alone["r"][0][j].get<double>(), 1e-6);
  }
}

TEST_P(Spread, PathsAndRegionsAreIdentical) {
  const Words paths{"paths", winds, "--var", "UWND", "--sameness", "0.8", "--along"};
  expect_same(paths + Words{"TIME", "--abrupt", "2%"}, ".csv");
  expect_same(paths + Words{"FNOCY", "--abrupt", "2", "--composite", "year", "--where", "VWND < 2"},
              ".csv");
  expect_same({"regions", write_noise(folder, 4, 300), "--var", "data", "--rate", "0.6",
               "--max-size", "5,5", "--at", "x=3:650"},
              ".csv");
}

INSTANTIATE_TEST_SUITE_P(Over, Spread, testing::Values("slots", "ranks2", "ranks3"),
                         [](const auto& test) { return test.param; });

TEST_F(Program, DevicesAreChecked) {
  for (const char* devices : {"", "0,,1", "-1", "a"}) {
    expect_failure({"stats", levitus, "--var", "TEMP", "--devices", devices}, 2, "--devices");
  }
}

TEST_F(Program, APlainStartLoadsNoMpi) {
  prefix = {"env", "LD_DEBUG=files"};
  EXPECT_THAT(run({"stats", levitus, "--var", "TEMP"}).errors,
              testing::AllOf(HasSubstr("libc.so"), testing::Not(HasSubstr("libmpi"))));
}

class Ranks : public Program {
 protected:
  void SetUp() override {
    if (!has_mpi()) GTEST_SKIP() << "the MPI plug-in wasn't built";
    prefix = mpirun(3);
  }

  /// The last rank runs this in its shell before it becomes Sounder.
  void on_last_rank(const std::string& script) {
    prefix = prefix +
             Words{"sh", "-c",
                   "if [ $OMPI_COMM_WORLD_RANK = 2 ]; then " + script + "\nfi; exec \"$@\"", "sh"};
  }

  /// Sends the last rank a signal once a search that would take minutes has begun to write.
  Ended signal_during_search(const std::string& signal) {
    write_file(folder / "r.csv", "old");
    on_last_rank("(until ls -A '" + folder.path() +
                 "' | grep -q part; do sleep 0.05; done; kill -" + signal + " $$) &");
    const TempDir input;
    return run({"regions", write_noise(input, 120, 256), "--var", "data", "--rate", "0.005",
                "--max-size", "200,200", "--out", folder / "r.csv", "--backend", "cpu"});
  }
};

TEST_F(Ranks, OnlyTheFirstPrints) {
  EXPECT_EQ(json({"info", levitus})["variables"].size(), 2U);
  const Ended ended = run({"stats", levitus, "--var", "TEMPP"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.errors, HasSubstr("sounder: "));
  EXPECT_EQ(ended.errors.find("sounder: "), ended.errors.rfind("sounder: "));
}

TEST_F(Ranks, EachReadsItsPart) {
  if (!std::filesystem::exists("/proc/self/io")) GTEST_SKIP() << "this kernel counts no reads";
  const std::string file = write_noise(folder, 30, 768);
  const auto size = static_cast<double>(std::filesystem::file_size(folder / "noise.img"));
  // A shell's count takes in those of the children that it has waited for.
  prefix = prefix + Words{"sh", "-c", "\"$@\" && head -1 /proc/$$/io >\"$0/$OMPI_COMM_WORLD_RANK\"",
                          folder.path()};
  const auto read_by = [&](const char* rank) {
    return std::stod(read_file(folder / rank).substr(std::strlen("rchar:")));
  };
  json({"info", file, "--backend", "cpu"});
  const double to_start = read_by("1");
  const Words series{file, "--var", "data", "--backend", "cpu"};
  for (const Words& call : {Words{"stats"} + series,
                            Words{"paths"} + series +
                                Words{"--along", "band", "--abrupt", "0.1%", "--sameness", "1"}}) {
    json(call);
    for (const char* rank : {"0", "1", "2"}) {
      const double bytes = read_by(rank) - to_start;
      EXPECT_GT(bytes / size, 0.25) << call[0] << " on rank " << rank;
      EXPECT_LT(bytes / size, 0.6) << call[0] << " on rank " << rank;
    }
  }
}

TEST_F(Ranks, AnErrorOnOneEndsAll) {
  const TempDir elsewhere;
  std::filesystem::create_symlink(levitus, folder / "a.cdf");
  prefix = prefix + Words{"--wdir", folder.path()};
  on_last_rank("cd '" + elsewhere.path() + "'");
  expect_failure({"stats", "a.cdf", "--var", "TEMP"}, 1, "sounder: rank 2: a.cdf");
  std::filesystem::create_symlink(sample_path("etopo120.cdf"), elsewhere / "a.cdf");
  expect_failure({"stats", "a.cdf", "--var", "TEMP"}, 1, "differs from node to node");
}

TEST_F(Ranks, AKilledOneGivesAnErrorAndLeavesTheOldFile) {
  const Ended ended = signal_during_search("KILL");
  EXPECT_GT(ended.status, 0);
  EXPECT_THAT(ended.errors, testing::ContainsRegex("rank 2 .*\\ssignal 9"));
  EXPECT_EQ(read_file(folder / "r.csv"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Ranks, ASilentOneIsGivenUp) {
  prefix = Words{"env", "SOUNDER_TIMEOUT=4"} + prefix;
  const Ended ended = signal_during_search("STOP");
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.errors, HasSubstr("sounder: rank 2 is lost"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace sounder::test
