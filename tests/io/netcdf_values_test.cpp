#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

using testing::IsEmpty;

/// Classic files are read directly and NetCDF-4 through the library, so each case runs on both.
class NetcdfValues : public FileTest, public testing::WithParamInterface<const char*> {
 protected:
  DatasetPtr with(const std::string& variables, const std::string& data) const {
    return open(netcdf("dimensions: n = 4; variables: " + variables + " data: " + data, "a.nc",
                       GetParam()));
  }
};

INSTANTIATE_TEST_SUITE_P(Formats, NetcdfValues, testing::Values("nc3", "nc6", "nc5", "nc4"));

TEST_P(NetcdfValues, MasksFillAndEveryMissingValue) {
  const auto d =
      with("short v(n); v:_FillValue = -1s; v:missing_value = -2s, -3s;", "v = -1, -2, -3, 4;");
  EXPECT_THAT(values(d, "v"), are({gap, gap, gap, 4}));
  EXPECT_THAT(d->notices, IsEmpty());
}

TEST_P(NetcdfValues, ComparesSentinelsInTheStoredType) {
  const auto d = with(R"(float f(n); f:missing_value = -999.9; f:_FillValue = NaNf;
      int i(n); i:missing_value = -9.f;  float t(n); t:missing_value = "1.e+20f";)",
                      "f = -999.9, NaNf, -999.875, 1; i = -9, 9, 0, 1; t = 1e20, 1, 2, 3;");
  EXPECT_THAT(values(d, "f"), are({gap, gap, -999.875, 1}));
  EXPECT_THAT(values(d, "i"), are({gap, 9, 0, 1}));
  EXPECT_THAT(values(d, "t"), are({gap, 1, 2, 3}));
}

TEST_P(NetcdfValues, SentinelThatDoesNotFitMasksNothing) {
  const auto d =
      with("short v(n); v:missing_value = 65537., 2.5, NaN; float f(n); f:missing_value = 1e300;",
           "v = 1, 2, 32767, 0; f = 1, 2, 3, 4;");
  EXPECT_THAT(values(d, "v"), are({1, 2, 32767, 0}));
  EXPECT_THAT(d->notices, tells("v:missing_value is 65537, which int16 can't hold"));
  EXPECT_THAT(d->notices, tells("f:missing_value is 1e+300"));
}

TEST_P(NetcdfValues, MasksDefaultFillExceptInBytesOrWhereAnotherIsGiven) {
  const auto d = with(
      "byte b(n); short s(n); int i(n); float f(n); double d(n); short o(n); o:_FillValue = 0s;",
      "b = 1; s = 1; i = 1; f = 1; d = 1; o = -32767;");
  EXPECT_THAT(values(d, "b"), are({1, -127, -127, -127}));
  for (const char* name : {"s", "i", "f", "d"})
    EXPECT_THAT(values(d, name), are({1, gap, gap, gap}));
  EXPECT_THAT(values(d, "o"), are({-32767, gap, gap, gap}));
}

TEST_P(NetcdfValues, ReinterpretsDataFillAndRangeAsUnsigned) {
  const auto d =
      with(R"(short v(n); v:_Unsigned = "true"; v:_FillValue = -4s; v:valid_range = 1s, -3s;
      byte old(n); old:valid_range = 0s, 250s;)",
           "v = 0, -4, -3, -2; old = 1, -128, -6, -5;");
  EXPECT_THAT(values(d, "v"), are({gap, gap, 65533, gap}));
  EXPECT_THAT(values(d, "old"), are({1, 128, 250, gap}));
}

TEST_P(NetcdfValues, IntegerLimitsArePackedAndFloatLimitsPhysical) {
  const auto d =
      with(R"(short p(n); p:scale_factor = 0.5f; p:valid_range = 2s, 10s;
      short f(n); f:scale_factor = 0.1f; f:valid_min = -3.f; f:valid_max = 45.f;
      short r(n); r:scale_factor = -1.f; r:add_offset = 10.f; r:valid_min = 8.f;
      float m(n); m:valid_min = 0.1; m:valid_max = 0.7;)",
           "p = 1, 2, 10, 11; f = -31, -30, 450, 451; r = 0, 1, 2, 3; m = 0.05, 0.1, 0.7, 0.8;");
  EXPECT_THAT(values(d, "p"), are({gap, 1, 5, gap}));
  EXPECT_THAT(values(d, "f"), are({gap, -3, 45, gap}, 1e-5));
  EXPECT_THAT(values(d, "r"), are({10, 9, 8, gap}));
  EXPECT_THAT(values(d, "m"), are({gap, 0.1F, 0.7F, gap}));
}

TEST_P(NetcdfValues, IgnoresAnEmptyValidRange) {
  const auto d = with("byte v(n); v:valid_range = 0b, -1b;", "v = 1, 2, 3, 4;");
  EXPECT_THAT(values(d, "v"), are({1, 2, 3, 4}));
  EXPECT_THAT(d->notices, tells("valid range of v is empty"));
}

TEST_P(NetcdfValues, UnpacksInDoubleAlsoOnCoordinates) {
  const auto d = with(R"(short n(n); n:scale_factor = 0.25; n:add_offset = 1e9;
      short v(n); v:scale_factor = 1000.0001; v:add_offset = -1e7;)",
                      "n = 0, 1, 2, 3; v = 10000, 10000, 10000, _;");
  EXPECT_THAT(values(d, "n"), are({1e9, 1e9 + 0.25, 1e9 + 0.5, 1e9 + 0.75}));
  EXPECT_THAT(values(d, "v"), are({1, 1, 1, gap}, 1e-7));
  EXPECT_EQ(d->find("v")->precision(), Precision::f32);
}

TEST_P(NetcdfValues, InfinitiesAreMissing) {
  const auto d = with("float v(n); short s(n); s:scale_factor = 1e38;",
                      "v = Infinityf, -Infinityf, 1, 2; s = 0, 100, 0, 0;");
  EXPECT_THAT(values(d, "v"), are({gap, gap, 1, 2}));
  EXPECT_THAT(values(d, "s"), are({0, gap, 0, 0}));
}

TEST_P(NetcdfValues, ReadsRecordsWithAndWithoutPadding) {
  const std::string start = "dimensions: t = UNLIMITED; n = 3; variables: byte a(t, n); ";
  const auto alone = open(netcdf(start + "data: a = 1, 2, 3, 4, 5, 6;", "1.nc", GetParam()));
  EXPECT_THAT(values(alone, "a"), are({1, 2, 3, 4, 5, 6}));
  const auto both =
      open(netcdf(start + "short b(t); double c; data: a = 1, 2, 3, 4, 5, 6; b = 7, 8; c = 9;",
                  "2.nc", GetParam()));
  EXPECT_THAT(values(both, "a"), are({1, 2, 3, 4, 5, 6}));
  EXPECT_THAT(values(both, "b"), are({7, 8}));
  EXPECT_THAT(values(both, "c"), are({9}));
}

TEST_P(NetcdfValues, OpensAFileWithNoRecords) {
  const auto d = open(netcdf(R"(dimensions: time = UNLIMITED; x = 2; variables: double time(time);
      time:units = "days since 2000-1-1"; float v(time, x);)",
                             "a.nc", GetParam()));
  EXPECT_THAT(values(d, "v"), IsEmpty());
  EXPECT_THAT(d->notices, tells("time is empty"));
}

using NetcdfTypes = FileTest;

TEST_F(NetcdfTypes, KeepsThePrecisionOfWideTypes) {
  const auto d = open(netcdf(R"(dimensions: n = 2; variables: double d(n); int i(n);
      int64 l(n); l:_FillValue = 9007199254740993LL; uint64 u(n); ubyte s(n); s:_Unsigned = "false";
      data: d = 35.000000001, 1e300; i = 16777217, -1; l = 9007199254740993, 9007199254740992;
      u = 18446744073709551614ULL, 18446744073709551613ULL; s = 255, 1;)"));
  EXPECT_THAT(values(d, "d"), are({35.000000001, 1e300}));
  EXPECT_THAT(values(d, "i"), are({16777217, -1}));
  EXPECT_THAT(values(d, "l"), are({gap, 0x1p53}));
  EXPECT_THAT(values(d, "u"), are({gap, 0x1p64}));
  EXPECT_THAT(values(d, "s"), are({-1, 1}));
}

TEST_F(NetcdfTypes, ListsWhatWasSkipped) {
  const auto d =
      open(netcdf(R"(types: compound pair { int a; int b; }; byte enum sky {clear = 0, cloud = 5};
      dimensions: n = 2; variables: pair p(n); string s(n); float square(n, n); sky e(n); data: e = cloud, clear;)"));
  EXPECT_THAT(d->notices, tells("p and s"));
  EXPECT_THAT(d->notices, tells("square, which has one dimension twice"));
  ASSERT_EQ(d->variables.size(), 1);
  EXPECT_THAT(values(d, "e"), are({5, 0}));
}

TEST_F(NetcdfTypes, NamesVariablesAndAxesInGroups) {
  const auto d = open(netcdf(R"(dimensions: x = 2; variables: float x(x); data: x = 5, 6;
      group: a { dimensions: n = 1; variables: int v(n, x); data: v = 1, 2;
                 group: deep { variables: int v(x); :note = "inner"; data: v = 3, 4; } }
      group: b { dimensions: n = 2; variables: int n(n); int v(n); data: n = 7, 8; v = 5, 6; })"));
  EXPECT_EQ(axes_of(d, "a/v"), "a/n:other x:x");
  EXPECT_THAT(values(d, "a/deep/v"), are({3, 4}));
  EXPECT_THAT(values(d, "b/n"), are({7, 8}));
  EXPECT_EQ(d->attributes.at(0).name, "a/deep/note");
}

TEST_F(NetcdfTypes, GivesEveryAttributeAsValidText) {
  const auto d =
      open(netcdf("variables: int v; v:units = \"\\260C\"; v:f = 0.1f, 2.f; v:b = -3b; "
                  "string v:s = \"a\", \"b\"; v:big = 18446744073709551613ULL;"));
  std::vector<std::string> texts;
  for (const Attribute& entry : d->find("v")->info().attributes) texts.push_back(entry.value);
  EXPECT_THAT(texts, testing::ElementsAre("°C", "0.1, 2", "-3", "a, b", "18446744073709551613"));
}

}  // namespace
}  // namespace sounder::test
