#include "core/io/combine/combine.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <filesystem>

#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Combine : public FileTest {
 protected:
  /// `v(time, x)` with two cells a step.
  std::string steps(const std::string& name, const std::string& times, const std::string& cells,
                    const std::string& more = "",
                    const std::string& units = "days since 2000-01-01") const {
    return netcdf(fmt::format(R"(dimensions: time = UNLIMITED; x = 2; variables: double time(time);
        time:units = "{}"; float x(x); short v(time, x); {} data: time = {}; x = 0, 1; v = {};)",
                              units, more, times, cells),
                  name);
  }
};

TEST_F(Combine, JoinsByTimeInAnyOrderWithEachFilesOwnPackingAndUnits) {
  std::vector paths{
      steps("c.nc", "0, 1", "1, 2, 3, 4"),
      steps("b.nc", "12", "10, 12", "v:scale_factor = 0.5;", "hours since 2000-01-03"),
      netcdf(R"(dimensions: x = 2; t = 1; variables: double v(t, x); float x(x); int t(t);
                        t:units = "months since 2000-01-01"; data: t = 1; x = 0, 1; v = 7.000000001, 8;)",
             "a.nc", "nc3")};
  std::sort(paths.begin(), paths.end());
  do {
    const auto d = open_all(paths);
    const AxisPtr time = d->find("v")->grid().axes[0];
    EXPECT_THAT(values(d, "v"), are({1, 2, 3, 4, 5, 6, 7.000000001, 8}));
    EXPECT_THAT(time->values, are({0, 1, 2.5, 31}));
    EXPECT_EQ(time->units, "days since 2000-01-01");
    EXPECT_THAT(time->labels, ElementsAre("2000-01-01T00:00:00", "2000-01-02T00:00:00",
                                          "2000-01-03T12:00:00", "2000-02-01T00:00:00"));
    EXPECT_THAT(read_values(*d->find("v"), {{1, 2}, {1, 1}}), are({4, 6}));
  } while (std::next_permutation(paths.begin(), paths.end()));
}

TEST_F(Combine, InterleavesAndSaysWhereFilesOverlap) {
  const auto d =
      open_all({steps("b.nc", "1, 2, 3", "3, 4, 0, 0, 7, 8"), steps("a.nc", "0, 2", "1, 2, 5, 6")});
  EXPECT_THAT(values(d, "v"), are({1, 2, 3, 4, 5, 6, 7, 8}));
  EXPECT_THAT(d->notices, tells("Some times are in several files"));
}

TEST_F(Combine, ReadsAnyPartOfOverlappingFilesAndTellsOnce) {
  const Dataset whole = io::combine({*open(steps("a.nc", "0, 1, 2", "0, 0, 1, 0, 2, 0")),
                                     *open(steps("b.nc", "1, 2, 3, 4", "9, 9, 9, 9, 3, 0, 4, 0")),
                                     *open(steps("c.nc", "6, 5", "6, 0, 5, 0"))});
  EXPECT_THAT(whole.notices,
              testing::Contains(HasSubstr("Some times are in several files")).Times(1));
  const std::vector<double> all{0, 1, 2, 3, 4, 5, 6};
  for (Index begin = 0; begin < 7; ++begin) {
    for (Index end = begin + 1; end <= 7; ++end) {
      EXPECT_THAT(read_values(*whole.find("v"), {{begin, end - begin}, {0, 1}}),
                  are(std::vector<double>(all.begin() + begin, all.begin() + end)));
    }
  }
}

TEST_F(Combine, JoinsAlongATimeAxisThatIsNotFirstAndLeavesGapsMissing) {
  const std::string start =
      R"(dimensions: x = 2; time = 2; variables: int time(time); time:units = "days since 2000-1-1"; int v(x, time);)";
  const auto d = open_all(
      {netcdf(start + "data: time = 2, 3; v = 3, 4, 7, 8;", "b.nc"),
       netcdf(start + "int w(x, time); data: time = 0, 1; v = 1, 2, 5, 6; w = 1, 2, 3, 4;")});
  EXPECT_THAT(values(d, "v"), are({1, 2, 3, 4, 5, 6, 7, 8}));
  EXPECT_THAT(values(d, "w"), are({1, 2, gap, gap, 3, 4, gap, gap}));
  EXPECT_THAT(d->notices, tells("missing there: w"));
}

TEST_F(Combine, JoinsByNameWhenTimesDoNotTell) {
  const auto one = [&](int n) {
    return netcdf(fmt::format("dimensions: time = 1; variables: int v(time); data: v = {};", n),
                  fmt::format("out{}.nc", n));
  };
  const auto d = open_all({one(10), one(9), one(1)});
  EXPECT_THAT(values(d, "v"), are({1, 9, 10}));
  EXPECT_THAT(d->notices, tells("order of their names"));
}

TEST_F(Combine, StacksFilesWithAScalarTime) {
  const auto one = [&](int n) {
    return netcdf(
        fmt::format(R"(dimensions: x = 1; variables: int time; time:units = "days since 2000-1-1";
        int v(x); v:coordinates = "time"; data: time = {0}; v = {0};)",
                    n),
        fmt::format("{}.nc", n));
  };
  const auto d = open_all({one(5), one(2)});
  EXPECT_EQ(axes_of(d, "v"), "time:time x:x");
  EXPECT_THAT(values(d, "v"), are({2, 5}));
  EXPECT_THAT(d->find_axis("time")->labels, ElementsAre("2000-01-03", "2000-01-06"));
}

TEST_F(Combine, StacksVariablesThatLeaveOutTheirFilesOneTime) {
  const auto one = [&](int n) {
    return netcdf(fmt::format(R"(dimensions: time = 1; x = 1; variables: int time(time);
        time:units = "days since 2000-1-1"; int v(x); data: time = {0}; v = {0};)",
                              n),
                  fmt::format("{}.nc", n));
  };
  EXPECT_THAT(values(open_all({one(5), one(2)}), "v"), are({2, 5}));
}

TEST_F(Combine, SaysWhatIsReadFromOneFileOfASeries) {
  const auto d =
      open_all({steps("a.nc", "0", "1, 2", "int h(x);"), steps("b.nc", "1", "3, 4", "int h(x);")});
  EXPECT_THAT(d->notices, tells("earliest file that has them: h"));
}

TEST_F(Combine, StacksImagesByTheDatesInTheirNames) {
  const auto d = open_all(
      {envi(1, 1, 2, "\3\4", {}, "ndvi.A2001049"), envi(1, 1, 2, "\1\2", {}, "ndvi_20010101")});
  EXPECT_EQ(axes_of(d, "data"), "time:time y:y x:x");
  EXPECT_THAT(values(d, "b2"), are({3, 4}));
  EXPECT_THAT(d->find_axis("time")->labels, ElementsAre("2001-01-01", "2001-02-18"));
}

TEST_F(Combine, PoolsVariablesOnOneGridWhateverItsAxesAreCalled) {
  const auto d = open_all({netcdf("dimensions: lon = 2; depth = 1; variables: float lon(lon); int "
                                  "a(depth, lon); data: lon = 0.1, 0.2; a = 1, 2;"),
                           netcdf("dimensions: longitude = 2; depth = 2; variables: double "
                                  "longitude(longitude); int b(depth, longitude); "
                                  "data: longitude = 0.1, 0.2; b = 3, 4, 5, 6;",
                                  "b.nc")});
  EXPECT_EQ(axes_of(d, "a"), "depth:z lon:x");
  EXPECT_EQ(axes_of(d, "b"), "depth_2:z lon:x");
  EXPECT_THAT(values(d, "b"), are({3, 4, 5, 6}));
}

TEST_F(Combine, KeepsBothOfTwoRunsForTheSameTimes) {
  const auto d = open_all({steps("control.nc", "0", "1, 2"), steps("warm.nc", "0", "3, 4")});
  EXPECT_THAT(values(d, "v"), are({1, 2}));
  EXPECT_THAT(values(d, "warm/v"), are({3, 4}));
  EXPECT_THAT(values(open_dataset({d->paths, {}, {{"warm/v", {3}}}}), "warm/v"), are({gap, 4}));
}

TEST_F(Combine, ReadsAHeaderAndItsDataOnce) {
  const auto d = open_all({envi(1, 1, 1, "\1"), dir / "a.img"});
  EXPECT_EQ(d->variables.size(), 1);
  EXPECT_THAT(d->notices, IsEmpty());
}

TEST_F(Combine, TakesMaskAndDepthFromAGridFileThroughASeries) {
  const auto history = [&](int n) {
    return netcdf(
        fmt::format(
            R"(dimensions: time = 1; s_rho = 1; eta_rho = 1; xi_rho = 2; variables: int time(time);
        float s_rho(s_rho); s_rho:standard_name = "ocean_sigma_coordinate"; s_rho:formula_terms = "sigma: s_rho eta: zeta depth: h";
        float zeta(time, eta_rho, xi_rho); float t(time, s_rho, eta_rho, xi_rho);
        data: time = {0}; s_rho = -0.5; zeta = {0}, 0; t = {0}, 0;)",
            n),
        fmt::format("his{}.nc", n));
  };
  const auto d = open_all({history(4), history(2),
                           netcdf(R"(dimensions: eta_rho = 1; xi_rho = 2;
      variables: float h(eta_rho, xi_rho); float mask_rho(eta_rho, xi_rho); data: h = 100, 10; mask_rho = 1, 0;)",
                                  "grid.nc")});
  EXPECT_THAT(values(d, "t"), are({2, gap, 4, gap}));
  EXPECT_THAT(values(d->find("t")->info().geometry.depth), are({49, 5, 48, 5}));
}

TEST_F(Combine, RefusesOtherGridsPlacesAndCalendars) {
  const std::string a = steps("a.nc", "0", "1, 2");
  EXPECT_THAT(
      refusal({a, netcdf("dimensions: x = 2; variables: float x(x); int w(x); data: x = 5, 6;",
                         "b.nc")}),
      AllOf(HasSubstr("b.nc: not on the same grid as"), HasSubstr("x has 2 values from 5 to 6")));
  EXPECT_THAT(refusal({a, netcdf("dimensions: lon = 3; variables: int w(lon);", "c.nc")}),
              HasSubstr("no horizontal axis in common"));
  EXPECT_THAT(refusal({a, steps("d.nc", "1", "1, 2", R"(time:calendar = "noleap";)")}),
              HasSubstr("calendar differs"));
  const auto swath = [&](int n) {
    return netcdf(
        fmt::format(
            "dimensions: y = 1; x = 1; variables: float lon(y, x); float lat(y, x); int v(y, x); "
            "data: lat = 0; lon = {};",
            n),
        fmt::format("2020010{}.nc", n));
  };
  EXPECT_THAT(refusal({swath(1), swath(2)}), HasSubstr("their lon or lat differs"));
}

TEST_F(Combine, ConvertsUnitsThatChangeWithinASeries) {
  const auto d = open_all({steps("a.nc", "0", "1, 2", R"(v:units = "K";)"),
                           steps("b.nc", "1", "1, 2", R"(v:units = "degC";)")});
  EXPECT_THAT(values(d, "v"), are({1, 2, 274.15, 275.15}, 1e-4));
  EXPECT_THAT(d->notices, tells("converted from"));
}

TEST_F(Combine, HundredsOfFilesNeedFewDescriptors) {
  const std::string original = netcdf("dimensions: x = 1; variables: int v(x); data: v = 7;");
  std::vector<std::string> paths;
  for (int year = 1700; year < 2000; ++year) {
    std::filesystem::copy_file(original,
                               paths.emplace_back(dir / fmt::format("{}-01-01.nc", year)));
  }
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit low{64, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  EXPECT_NO_THROW(EXPECT_THAT(values(open_all(paths), "v"), are(std::vector<double>(300, 7))));
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace
}  // namespace sounder::test
