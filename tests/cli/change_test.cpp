#include "core/io/gdal/loader.h"
#include "core/io/open.h"
#include "tests/cli/program.h"
#include "tests/support/clearing.h"

namespace sounder::test {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

class Change : public Program {
 protected:
  double cell(const std::string& path, const char* name, Index y, Index x) const {
    return read_values(*open_dataset({{path}})->find(name), {{y, 1}, {x, 1}})[0];
  }
  Json features(const Words& call) const {
    json(call + Words{"--out", folder / "r.geojson"});
    return Json::parse(read_file(folder / "r.geojson"))["features"];
  }

  const std::string file = write_clearing(folder);
  const std::string csv = folder / "r.csv";
  const std::string nc = folder / "r.nc";
  const Words regions{"regions", file, "--var", "data", "--max-size", "20,20"};
  const Words paths{"paths", file, "--var", "data", "--sameness", "1"};
  const Words trend{"trend", file, "--var", "data", "--out", nc};
};

TEST_F(Change, RegionsFindTheClearingAndCoverIt) {
  EXPECT_EQ(json(regions + Words{"--rate", "0.7", "--out", csv, "--coverage", nc})["count"], 1);
  EXPECT_EQ(read_file(csv),
            "t0,t1,y0,y1,x0,x1,rate,change,from,to\n"
            "2,3,10,14,20,27,0.75,-240000,2001-01-01,2001-07-01\n");
  EXPECT_EQ(cell(nc, "coverage", 14, 27), 1);
  EXPECT_EQ(cell(nc, "coverage", 14, 28), 0);

  json(regions + Words{"--rate", "0.7", "--out", csv, "--at", "time=1:4", "--at", "x=22:40"});
  EXPECT_THAT(read_file(csv), HasSubstr("\n2,3,10,14,22,27,0.75,"));
  EXPECT_GT(json(regions + Words{"--rate", "0.3", "--out", csv, "--top", "2"})["count"], 2);
  EXPECT_THAT(read_file(csv), testing::MatchesRegex("[^\n]*\n([^\n]*,-240000,[^\n]*\n){2}"));
}

TEST_F(Change, MasksAndCompositesComeFirst) {
  EXPECT_EQ(json(regions + Words{"--rate", "0.1", "--mask", "data > 3000"})["count"], 0);
  EXPECT_EQ(json(regions + Words{"--rate", "0.1", "--where", "data > 3000"})["count"], 0);
  const Words yearly = regions + Words{"--rate", "0.7", "--out", csv, "--composite", "year"};
  json(yearly + Words{"--by", "max"});
  EXPECT_THAT(read_file(csv), HasSubstr("\n1,2,10,14,20,27,0.75,-240000,2001,2002\n"));
  json(yearly + Words{"--months", "6:8"});
  EXPECT_THAT(read_file(csv), HasSubstr("\n0,1,10,14,20,27,0.75,-240000,2000,2001\n"));
}

TEST_F(Change, AProgramsFieldCanBeSearched) {
  write_file(folder / "p.scout", "with (shapeof(data)) { field loss = 10000 - data; }");
  json({"regions", file, "--program", folder / "p.scout", "--var", "loss", "--max-size", "20,20",
        "--rate", "2.9", "--direction", "increase", "--out", csv});
  EXPECT_THAT(read_file(csv), HasSubstr("\n2,3,10,14,20,27,3,240000,"));
}

TEST_F(Change, PathsNameTheOtherDimensions) {
  const auto along_x = json(paths + Words{"--along", "x", "--abrupt", "20%", "--out", csv});
  EXPECT_EQ(along_x, Json::parse(R"({"count": 15, "abrupt": 6000})"));
  EXPECT_THAT(read_file(csv), testing::StartsWith("time,y,start,end,sameness,change,date\n"
                                                  "3,10,27,28,1,6000,2001-07-01\n3,11,"));
  const Words in_time =
      paths + Words{"--along", "time", "--abrupt", "100", "--direction", "decrease"};
  const Json points = features(in_time);
  ASSERT_EQ(points.size(), 40U);
  EXPECT_EQ(points[7]["geometry"],
            Json::parse(R"({"type": "Point", "coordinates": [-179.65, 48.95]})"));
  EXPECT_EQ(points[7]["properties"]["to"], "2001-07-01");
}

TEST_F(Change, GeoJsonRingsRunAnticlockwiseAndAreCutAtTheAntimeridian) {
  EXPECT_EQ(features(regions + Words{"--rate", "0.7"})[0]["geometry"], Json::parse(R"({
      "type": "MultiPolygon", "coordinates": [
        [[[179.6, 49], [179.6, 48.5], [180, 48.5], [180, 49], [179.6, 49]]],
        [[[-180, 48.5], [-179.6, 48.5], [-179.6, 49], [-180, 49], [-180, 48.5]]]]})"));
  write_clearing(folder, "");
  expect_failure(regions + Words{"--rate", "0.7", "--out", folder / "none.geojson"}, 1,
                 "write CSV");
}

TEST_F(Change, GeoJsonOfAProjectedImageIsInDegrees) {
  if (gdal::find_plugin() == nullptr) GTEST_SKIP() << "the GDAL plug-in isn't built";
  // The clearing's first corner is where the zone's central meridian meets the equator.
  write_clearing(folder, "UTM, 21, 11, 500000, 0, 100, 100, 31, North, WGS-84, units=Meters");
  const Json ring = features(regions + Words{"--rate", "0.7"})[0]["geometry"]["coordinates"][0];
  EXPECT_NEAR(ring[0][0], 3, 1e-7);
  EXPECT_NEAR(ring[0][1], 0, 1e-7);
  EXPECT_NEAR(ring[1][1], -500 / 0.9996 / 110'574, 1e-7);
}

TEST_F(Change, TrendIsPerYearOnTheRealDates) {
  EXPECT_EQ(json(trend + Words{"--test", "mann-kendall"})["count"], 2400);
  // Of 15 slopes six are 0 and nine fall; the middle one spans 731 days. S is -9, with variance 21.
  EXPECT_NEAR(cell(nc, "slope", 10, 20), -6000 / (731 / 365.25), 1e-3);
  EXPECT_NEAR(cell(nc, "p", 10, 20), std::erfc(8 / std::sqrt(2 * 21.0)), 1e-12);
  EXPECT_EQ(cell(nc, "slope", 0, 0), 0);
  EXPECT_EQ(cell(nc, "p", 0, 0), 1);
  json(trend + Words{"--where", "data > 3000"});
  EXPECT_EQ(cell(nc, "slope", 10, 20), 0);
}

TEST_F(Change, WhatCannotBeSearchedIsExplainedAndWritesNothing) {
  write_file(csv, "before");
  write_file(nc, "before");
  const Words out{"--out", csv};
  for (const Words& call : {regions + out + Words{"--rate", "0.1"}, trend,
                            paths + out + Words{"--along", "time", "--abrupt", "1"}}) {
    expect_failure(call + Words{"--at", "time=2"}, 1, "ndvi.hdr: data has only one frame");
    expect_failure(call + Words{"--mask", "data < 0"}, 1, "every value of data is missing");
    expect_failure(call + Words{"--mask", "dta < 0"}, 2, "data");
    expect_failure(call + Words{"--composite", "year", "--months", "3:4"}, 2, "no frame is dated");
  }
  expect_failure(regions + out + Words{"--rate", "1"}, 2, "can never be met");
  expect_failure(paths + out + Words{"--along", "tme", "--abrupt", "1"}, 2, "no dimension 'tme'");
  expect_failure(paths + out + Words{"--along", "x", "--abrupt", "0"}, 2, "above 0");
  expect_failure(regions + Words{"--rate", "0.1", "--coverage", folder / "ndvi.img"}, 2,
                 "replace an input");
  EXPECT_EQ(read_file(csv), "before");
  EXPECT_EQ(read_file(nc), "before");
  EXPECT_THAT(run(regions + Words{"--rate", "0.9"}).errors,
              HasSubstr("No region changes that fast"));
}

}  // namespace
}  // namespace sounder::test
