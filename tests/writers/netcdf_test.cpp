#include <gmock/gmock.h>

#include "core/data/memory_field.h"
#include "core/geo/map_placement.h"
#include "core/io/metadata.h"
#include "tests/geo/grids.h"
#include "tests/support/files.h"
#include "tests/writers/outputs.h"

namespace sounder::test {
namespace {

using testing::ElementsAre;
using testing::NanSensitiveDoubleEq;
using testing::Pointwise;

DatasetPtr round_trip(const TempDir& folder, const Field& field, const Output& output) {
  write_field(folder / "a.nc", field, output);
  return reopen(folder / "a.nc");
}

TEST(NetcdfWriter, KeepsOrderCoordinatesBoundsAndCalendarOfACut) {
  Axis time{"t", 3, Role::time, "", "days since 2000-01-01", {29, 59, 89}};
  time.attributes = {{"calendar", "360_day"}, {"scale_factor", "10"}};
  Axis depth{"k", 3, Role::z, "depth", "m", {5, 20, 60}, {0, 10, 30, 90}};
  depth.points_down = true;
  const Grid grid{{make_axis("a", Role::x, "degrees_east", {10, 20, 30}),
                   std::make_shared<Axis>(depth), std::make_shared<Axis>(time)}};
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const FieldPtr field =
        counting_field({.name = "result", .grid = grid, .units = "K"}, precision);
    Output output = whole_output(*field);
    output.box = {{0, 2}, {1, 2}, {1, 2}};
    const TempDir folder;
    const DatasetPtr back = round_trip(folder, *field, output);
    const FieldPtr result = back->find("result");
    EXPECT_EQ(result->grid().describe(), "a 2 × k 2 × t 2");
    EXPECT_EQ(result->precision(), precision);
    EXPECT_EQ(result->info().units, "K");
    EXPECT_THAT(all_values(result), ElementsAre(4, 5, 7, 8, 13, 14, 16, 17));
    EXPECT_THAT(back->find_axis("k")->bounds, ElementsAre(10, 30, 90));
    EXPECT_TRUE(back->find_axis("k")->points_down);
    EXPECT_THAT(back->find_axis("t")->labels, ElementsAre("2000-02-30", "2000-03-30"));
    EXPECT_THAT(attribute(back->attributes, "history"), testing::EndsWith("Z: sounder eval"));
  }
}

TEST(NetcdfWriter, KeepsPositionsAndMeasures) {
  FieldInfo info = curvilinear_grid(4, 3, polar_cap(-5, 2, 1));
  info.geometry.area = counting_field({.name = "cell_area", .grid = info.grid, .units = "m2"});
  const FieldPtr field = counting_field(info);
  Output output = whole_output(*field);
  output.box = {{0, 2}, {1, 2}};
  const TempDir folder;
  const DatasetPtr back = round_trip(folder, *field, output);
  const Geometry& geometry = back->find("v")->info().geometry;
  ASSERT_TRUE(geometry.latitude && geometry.area);
  EXPECT_EQ(all_values(geometry.latitude), read_values(*info.geometry.latitude, output.box));
  EXPECT_THAT(all_values(geometry.area),
              Pointwise(NanSensitiveDoubleEq(), read_values(*field, output.box)));
  EXPECT_THAT(back->find_axis("i")->values, ElementsAre(1, 2));
}

TEST(NetcdfWriter, KeepsAThicknessAsAVolume) {
  FieldInfo info = lon_lat_grid({0, 1}, {0});
  info.geometry.area = memory_field({.name = "a", .grid = info.grid, .units = "km2"}, Values{2, 3});
  const AxisPtr z = make_axis("z", Role::z, "m", {5, 20});
  info.geometry.thickness =
      memory_field({.name = "dz", .grid = {{z}}, .units = "cm"}, Values{100, 400});
  info.grid.axes.insert(info.grid.axes.begin(), z);
  const FieldPtr field = counting_field(info);
  const TempDir folder;
  const FieldPtr volume =
      round_trip(folder, *field, whole_output(*field))->find("v")->info().geometry.volume;
  ASSERT_TRUE(volume);
  EXPECT_THAT(all_values(volume), ElementsAre(2e6, 3e6, 8e6, 12e6));
}

TEST(NetcdfWriter, KeepsAProjectionInPlaceOfItsPositions) {
  FieldInfo info{
      "v", {{make_axis("y", Role::y, "m", {15, -15}), make_axis("x", Role::x, "m", {15, 45})}}};
  place_on_map(info.geometry, info.grid, {"EPSG:32734", "x", "y"});
  const FieldPtr field = counting_field(info);
  const TempDir folder;
  const Geometry back =
      round_trip(folder, *field, whole_output(*field))->find("v")->info().geometry;
  ASSERT_TRUE(back.projection);
  EXPECT_TRUE(back.projection->gives_positions);
  EXPECT_THAT(back.projection->crs, testing::HasSubstr("UTM zone 34S"));
  EXPECT_EQ(all_values(back.latitude), all_values(info.geometry.latitude));
}

TEST(NetcdfWriter, KeepsNamesOfIndicesAndRowsThatRunDown) {
  Axis members{"endmember", 2};
  members.labels = {"tree", "water"};
  Axis y{"y", 2, Role::y};
  y.points_down = true;
  const FieldPtr field =
      counting_field({"v",
                      {{std::make_shared<Axis>(members), std::make_shared<Axis>(y),
                        std::make_shared<Axis>(Axis{"x", 2, Role::x})}}});
  const TempDir folder;
  const DatasetPtr back = round_trip(folder, *field, whole_output(*field));
  EXPECT_EQ(back->find_axis("endmember")->labels, members.labels);
  EXPECT_EQ(back->find_axis("y")->role, Role::y);
  EXPECT_TRUE(back->find_axis("y")->points_down);
}

TEST(NetcdfWriter, KeepsTrueDepthsByTheirFormulaOrAsValues) {
  Axis levels{"s", 2, Role::z, "", "", {-0.75, -0.25}};
  levels.attributes = {{"standard_name", "ocean_sigma_coordinate"},
                       {"formula_terms", "sigma: s eta: zeta depth: h"}};
  FieldInfo info = lon_lat_grid({0, 1}, {0});
  const std::vector terms{
      memory_field({.name = "zeta", .grid = info.grid, .units = "m"}, Values{0, 0}),
      memory_field({.name = "h", .grid = info.grid, .units = "m"}, Values{100, 200})};
  info.grid.axes.insert(info.grid.axes.begin(), std::make_shared<Axis>(levels));
  info.geometry.depth = memory_field({"true_depth", info.grid}, Values{75, 150, 25, 50});
  const FieldPtr field = counting_field(info);
  Output output = whole_output(*field);
  output.box[2] = {1, 1};
  const TempDir folder;
  EXPECT_THAT(all_values(round_trip(folder, *field, output)->find("true_depth")),
              ElementsAre(150, 50));
  output.source = std::make_shared<Dataset>(Dataset{.axes = info.grid.axes, .auxiliary = terms});
  const FieldPtr depth = round_trip(folder, *field, output)->find("v")->info().geometry.depth;
  ASSERT_TRUE(depth);
  EXPECT_THAT(all_values(depth), ElementsAre(150, 50));
}

TEST(NetcdfWriter, WritesASingleValue) {
  const FieldPtr field = memory_field({"result"}, Values{0.1});
  const TempDir folder;
  EXPECT_THAT(all_values(round_trip(folder, *field, {field->info()})->find("result")),
              ElementsAre(0.1));
}

TEST(NetcdfWriter, CountsAreExactAndNamesAreMadeLegal) {
  const Grid grid{{make_axis("count", Role::y, "", {1}), make_axis("-a / b", Role::x, "", {1, 2})}};
  const FieldPtr field = memory_field({"count", grid}, Values{0, 0x1p40 + 1});
  const TempDir folder;
  const FieldPtr back =
      round_trip(folder, *field, {field->info(), grid.whole(), true})->find("count");
  EXPECT_EQ(back->grid().describe(), "count_2 1 × _-a___b 2");
  EXPECT_EQ(all_values(back), all_values(field));
}

}  // namespace
}  // namespace sounder::test
