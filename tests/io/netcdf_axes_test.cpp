#include <fmt/core.h>

#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

using NetcdfAxes = FileTest;
using testing::ElementsAre;
using testing::IsEmpty;

TEST_F(NetcdfAxes, FindsRolesByAxisThenStandardNameThenUnitsThenName) {
  const auto d = open(netcdf(R"(dimensions: lat = 1; time = 1; c = 1; depth = 1; member = 1;
      variables: float lat(lat); lat:axis = "T"; lat:standard_name = "depth";
      float time(time); time:standard_name = "latitude"; time:units = "hPa";
      float c(c); c:units = "Degrees east"; float v(c, member, depth, time, lat);
      data: lat = 0; time = 0; c = 0;)"));
  EXPECT_EQ(axes_of(d, "v"), "c:x member:other depth:z time:y lat:time");
  EXPECT_EQ(d->find_axis("c")->units, "degrees_east");
}

TEST_F(NetcdfAxes, LeavesDimensionsThatAreNotSpatialAlone) {
  const auto d = open(netcdf("dimensions: run = 2; case = 2; variables: int v(run, case);"));
  EXPECT_EQ(axes_of(d, "v"), "run:other case:other");
}

TEST_F(NetcdfAxes, GivesARoleToOneAxisOfAVariable) {
  const auto d = open(netcdf(R"(dimensions: month = 2; t = 1; variables: int t(t);
      t:units = "days since 2000-01-01"; int v(month, t); data: t = 0;)"));
  EXPECT_EQ(axes_of(d, "v"), "month:other t:time");
}

TEST_F(NetcdfAxes, KeepsStoredOrderAndKnowsWhichWayIsDown) {
  const auto d = open(netcdf(R"(dimensions: lat = 3; a = 2; p = 2; h = 2; depth = 2; variables:
      float lat(lat); float a(a); a:positive = "DOWN"; float p(p); p:units = "millibars";
      float h(h); h:standard_name = "height"; float depth(depth);
      data: lat = 60, 10, 5; a = 0, 10; p = 1000, 500; h = 2, 10; depth = 0, -50;)"));
  EXPECT_THAT(values(d, "lat"), are({60, 10, 5}));
  for (const AxisPtr& axis : d->axes) {
    EXPECT_EQ(axis->points_down, axis->name == "a" || axis->name == "p") << axis->name;
  }
}

TEST_F(NetcdfAxes, UnwrapsLongitudesWithTheirBounds) {
  const auto d = open(netcdf(R"(dimensions: lon = 3; nv = 2; variables: float lon(lon);
      lon:bounds = "b"; float b(lon, nv); int v(lon);
      data: lon = 359, 1.5, 4; b = 358, 0.25, 0.25, 3, 3, 5;)"));
  EXPECT_THAT(values(d, "lon"), are({-1, 1.5, 4}));
  EXPECT_THAT(d->find_axis("lon")->bounds, are({-2, 0.25, 3, 5}));
  EXPECT_EQ(d->variables.size(), 1);
}

TEST_F(NetcdfAxes, ReadsBoundsInEitherOrderAndFerretEdges) {
  const auto d = open(netcdf(R"(dimensions: lat = 2; z = 2; ze = 3; x = 2; nv = 2; variables:
      float lat(lat); lat:bounds = "lb"; float lb(lat, nv); float z(z); z:edges = "ze"; float ze(ze);
      float x(x); x:bounds = "xb"; float xb(x, nv);
      data: lat = 10, 0; lb = 4, 20, -2, 4; z = 0, 10; ze = 0, 5, 30; x = 1, 5; xb = 0, 2, 6, 8;)"));
  EXPECT_THAT(d->find_axis("lat")->bounds, are({20, 4, -2}));
  EXPECT_THAT(d->find_axis("z")->bounds, are({0, 5, 30}));
  EXPECT_EQ(d->find_axis("ze"), nullptr);
  EXPECT_THAT(d->find_axis("x")->bounds, IsEmpty());
  EXPECT_THAT(d->notices, tells("bounds of x miss their coordinates"));
}

TEST_F(NetcdfAxes, DatesTimesInTheFilesCalendar) {
  const auto d = open(netcdf(R"(dimensions: time = 2; variables: float time(time);
      time:units = "days since 2001-01-01"; time:calendar = "360_day"; data: time = 59, 360;)"));
  EXPECT_THAT(d->find_axis("time")->labels, ElementsAre("2001-02-30", "2002-01-01"));
  EXPECT_THAT(values(d, "time"), are({59, 360}));
}

TEST_F(NetcdfAxes, ABadTimeAxisNeverBlocksTheData) {
  for (const std::string time :
       {R"(time:units = "days since the flood"; data: time = 0, 1;)",
        R"(time:units = "days since 2001-1-1"; time:calendar = "martian"; data: time = 0, 1;)",
        R"(time:units = "days since 2001-1-1"; data: time = 0, 1e300;)",
        R"(time:units = "days since 2001-1-1"; data: time = 0, _;)"}) {
    const auto d = open(netcdf("dimensions: time = 2; variables: int v(time); double time(time); " +
                               time + " v = 7, 8;"));
    EXPECT_THAT(values(d, "v"), are({7, 8}));
    EXPECT_EQ(axes_of(d, "v"), "time:time");
    EXPECT_THAT(d->find_axis("time")->labels, IsEmpty());
    EXPECT_THAT(d->notices, tells("time"));
  }
}

TEST_F(NetcdfAxes, LabelsMeansStampedAtTheEndByTheirMiddle) {
  const auto d = open(netcdf(R"(dimensions: time = 2; nv = 2; variables: double time(time);
      time:units = "days since 0001-01-01"; time:calendar = "noleap"; time:bounds = "b"; double b(time, nv);
      data: time = 31, 59; b = 0, 31, 31, 59;)"));
  EXPECT_THAT(d->find_axis("time")->labels,
              ElementsAre("0001-01-16T12:00:00", "0001-02-15T00:00:00"));
  EXPECT_THAT(values(d, "time"), are({15.5, 45}));
  EXPECT_THAT(d->notices, tells("end of each interval"));
}

TEST_F(NetcdfAxes, TakesCoordinatesFromVariablesOfOtherNames) {
  const auto d =
      open(netcdf(R"(dimensions: time = 1; j = 2; i = 2; variables: double ocean_time(time);
      ocean_time:units = "hours since 2000-01-01"; float lat(j); float lon(i); int v(time, j, i);
      data: ocean_time = 24; lat = 5, 6; lon = 7, 8;)"));
  EXPECT_THAT(d->find_axis("time")->labels, ElementsAre("2000-01-02"));
  EXPECT_THAT(values(d, "j"), are({5, 6}));
  EXPECT_EQ(d->find_axis("i")->units, "degrees_east");
}

TEST_F(NetcdfAxes, ReadsNamesAndDatesThatAreText) {
  const auto d = open(netcdf(R"(dimensions: Time = 2; basin = 2; len = 19; variables:
      char Times(Time, len); string basin(basin); int v(Time, basin);
      data: Times = "2005-08-28_00:00:00", "2005-08-28_12:00:00"; basin = "Atlantic", "Pacific";)"));
  EXPECT_THAT(d->find_axis("Time")->labels,
              ElementsAre("2005-08-28T00:00:00", "2005-08-28T12:00:00"));
  EXPECT_THAT(d->find_axis("basin")->labels, ElementsAre("Atlantic", "Pacific"));
}

TEST_F(NetcdfAxes, ReadsABandsLastCubeWithItsBandsAndPositionsInGroups) {
  const auto d = open(netcdf(R"(dimensions: downtrack = 1; crosstrack = 2; bands = 4;
      variables: float reflectance(downtrack, crosstrack, bands); data: reflectance = 1, 2, 3, 4, 5, 6, 7, 8;
      group: sensor_band_parameters { variables: double wavelengths(bands); wavelengths:units = "um";
        ubyte good_wavelengths(bands); data: wavelengths = 0.47, 0.55, 0.64, 1.4; good_wavelengths = 1, 1, 1, 0; }
      group: location { variables: double lon(downtrack, crosstrack); double lat(downtrack, crosstrack);
        data: lon = 10, 11; lat = 20, 21; })"));
  EXPECT_EQ(axes_of(d, "reflectance"), "downtrack:y crosstrack:x bands:band");
  EXPECT_THAT(values(d, "bands"), are({470, 550, 640, 1400}));
  EXPECT_THAT(values(d, "reflectance"), are({1, 2, 3, gap, 5, 6, 7, gap}));
  EXPECT_THAT(values(d->find("reflectance")->info().geometry.latitude), are({20, 21}));
  EXPECT_THAT(d->default_bands, ElementsAre(2, 1, 0));
  EXPECT_EQ(d->cube, nullptr);
}

TEST_F(NetcdfAxes, ABandsFirstVariableIsTheCube) {
  const auto d = open(netcdf(
      "dimensions: band = 2; y = 1; x = 2; variables: int v(band, y, x); data: v = 1, 2, 3, 4;"));
  EXPECT_THAT(values(d, "b2"), are({3, 4}));
  EXPECT_TRUE(d->find_axis("y")->points_down);
}

TEST_F(NetcdfAxes, KeepsDimensionlessBandNumbers) {
  for (const char* units : {"1", "none", "-"}) {
    const auto d = open(netcdf(fmt::format(R"(dimensions: channel = 3; y = 1; x = 1; variables:
        float v(channel, y, x); int channel(channel); channel:units = "{}"; data: channel = 7, 8, 13;)",
                                           units)));
    EXPECT_EQ(d->find_axis("channel")->role, Role::band);
    EXPECT_EQ(d->find_axis("channel")->units, units);
    EXPECT_THAT(values(d, "channel"), are({7, 8, 13}));
  }
}

}  // namespace
}  // namespace sounder::test
