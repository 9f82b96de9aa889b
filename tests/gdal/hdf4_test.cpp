#include <fmt/core.h>
#include <gmock/gmock.h>
#include <mfhdf.h>

#include <cmath>
#include <numbers>

#include "core/io/open.h"
#include "tests/support/files.h"

namespace sounder::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Values = std::vector<double>;

/// Of the sphere of MODIS's sinusoidal grid, and of a tile, which is 10° high. In metres.
constexpr double kRadius = 6'371'007.181;
constexpr double kTile = kRadius * std::numbers::pi / 18;

Values cells_in(const FieldPtr& field) { return read_values(*field, field->grid().whole()); }
auto are_floats(const Values& values) {
  return testing::Pointwise(testing::NanSensitiveFloatEq(), values);
}

struct Array {
  std::string name;
  /// Of a square. Arrays of one size make one grid.
  int32 side;
  std::vector<int16> values;
  double scale = 1;
  double offset = 0;
  bool bytes = false;
};

int32 write_array(int32 file, const Array& array, const std::string& grid) {
  std::array<int32, 2> start{};
  std::array<int32, 2> shape{array.side, array.side};
  const int32 id =
      SDcreate(file, array.name.c_str(), array.bytes ? DFNT_INT8 : DFNT_INT16, 2, shape.data());
  SDsetdimname(SDgetdimid(id, 0), ("YDim:" + grid).c_str());
  SDsetdimname(SDgetdimid(id, 1), ("XDim:" + grid).c_str());
  std::vector<int16> words = array.values;
  std::vector<int8> bytes(words.begin(), words.end());
  if (array.bytes) {
    const int8 fill = -1;
    SDsetattr(id, "_FillValue", DFNT_INT8, 1, &fill);
    SDwritedata(id, start.data(), nullptr, shape.data(), bytes.data());
  } else {
    const std::array<int16, 3> fill_and_range{-3000, -2000, 10'000};
    SDsetattr(id, "_FillValue", DFNT_INT16, 1, &fill_and_range[0]);
    SDsetattr(id, "valid_range", DFNT_INT16, 2, &fill_and_range[1]);
    SDsetcal(id, array.scale, 0, array.offset, 0, DFNT_FLOAT32);
    SDwritedata(id, start.data(), nullptr, shape.data(), words.data());
  }
  const int32 reference = SDidtoref(id);
  SDendaccess(id);
  return reference;
}

int32 add_group(int32 file, const std::string& name, const char* kind, int32 parent) {
  const int32 group = Vattach(file, -1, "w");
  Vsetname(group, name.c_str());
  Vsetclass(group, kind);
  if (parent >= 0) Vinsert(parent, group);
  return group;
}

/// An HDF-EOS file laid out as MODIS tile (h, v) is.
void write_tile(const std::string& path, int h, int v, const std::vector<Array>& arrays) {
  const int32 file = Hopen(path.c_str(), DFACC_CREATE, 0);
  const int32 data = SDstart(path.c_str(), DFACC_RDWR);
  Vstart(file);
  std::map<int32, std::vector<Array>> grids;
  for (const Array& array : arrays) grids[array.side].push_back(array);
  std::string text = "GROUP=SwathStructure\nEND_GROUP=SwathStructure\nGROUP=GridStructure\n";
  int number = 0;
  for (const auto& [side, members] : grids) {
    const std::string name = fmt::format("Grid_{}", side);
    const int32 grid = add_group(file, name, "GRID", -1);
    const int32 fields = add_group(file, "Data Fields", "GRID Vgroup", grid);
    Vdetach(add_group(file, "Grid Attributes", "GRID Vgroup", grid));
    text += fmt::format(
        "\tGROUP=GRID_{0}\n\t\tGridName=\"{1}\"\n\t\tXDim={2}\n\t\tYDim={2}\n"
        "\t\tUpperLeftPointMtrs=({3:f},{4:f})\n\t\tLowerRightMtrs=({5:f},{6:f})\n"
        "\t\tProjection=GCTP_SNSOID\n\t\tProjParams=({7:f},0,0,0,0,0,0,0,0,0,0,0,0)\n"
        "\t\tSphereCode=-1\n\t\tGROUP=Dimension\n\t\tEND_GROUP=Dimension\n\t\tGROUP=DataField\n",
        ++number, name, side, (h - 18) * kTile, (9 - v) * kTile, (h - 17) * kTile, (8 - v) * kTile,
        kRadius);
    for (std::size_t n = 0; n < members.size(); ++n) {
      Vaddtagref(fields, DFTAG_NDG, write_array(data, members[n], name));
      text += fmt::format(
          "\t\t\tOBJECT=DataField_{0}\n\t\t\t\tDataFieldName=\"{1}\"\n\t\t\t\tDataType=DFNT_INT{2}"
          "\n"
          "\t\t\t\tDimList=(\"YDim\",\"XDim\")\n\t\t\tEND_OBJECT=DataField_{0}\n",
          n + 1, members[n].name, members[n].bytes ? 8 : 16);
    }
    text += fmt::format(
        "\t\tEND_GROUP=DataField\n\t\tGROUP=MergedFields\n\t\tEND_GROUP=MergedFields\n\tEND_GROUP="
        "GRID_{}\n",
        number);
    Vdetach(fields);
    Vdetach(grid);
  }
  text += "END_GROUP=GridStructure\nGROUP=PointStructure\nEND_GROUP=PointStructure\nEND\n";
  SDsetattr(data, "HDFEOSVersion", DFNT_CHAR8, 12, "HDFEOS_V2.19");
  SDsetattr(data, "StructMetadata.0", DFNT_CHAR8, static_cast<int32>(text.size()), text.data());
  SDend(data);
  Vend(file);
  Hclose(file);
}

TEST(Hdf4, ReadsAVegetationIndexTile) {
  const TempDir folder;
  const std::string path = folder / "MOD13Q1.A2013257.h12v10.hdf";
  write_tile(path, 12, 10,
             {{"250m 16 days NDVI", 2, {5000, -3000, 10'001, -2000}, 10'000},
              {"reliability", 2, {0, -1, -2, 3}, 1, 0, true}});
  const DatasetPtr data = open_dataset({{path}});
  const FieldPtr ndvi = data->find("250m 16 days NDVI");
  ASSERT_TRUE(ndvi);
  EXPECT_THAT(cells_in(ndvi), are_floats({0.5, NAN, NAN, -0.2}));
  EXPECT_THAT(data->notices, ElementsAre(HasSubstr("Divided")));
  EXPECT_THAT(cells_in(data->find("reliability")), are_floats({0, NAN, -2, 3}));
  EXPECT_NEAR(data->find_axis("x")->value(0), -5.75 * kTile, 1e-3);
  EXPECT_NEAR(cells_in(ndvi->info().geometry.latitude)[0], -12.5, 1e-7);
  EXPECT_NEAR(cells_in(ndvi->info().geometry.longitude)[0],
              -57.5 / std::cos(12.5 * std::numbers::pi / 180), 1e-7);
}

TEST(Hdf4, OtherProductsMultiplyAndMayHaveSeveralGrids) {
  const TempDir folder;
  const std::string path = folder / "MOD16A2.A2013257.h12v10.hdf";
  write_tile(path, 12, 10, {{"LE", 1, {3}, 10'000}, {"T", 2, {10, 12, 14, 16}, 0.5, 10}});
  const DatasetPtr data = open_dataset({{path}});
  EXPECT_THAT(cells_in(data->find("LE")), are_floats({30'000}));
  EXPECT_THAT(cells_in(data->find("T")), are_floats({0, 1, 2, 3}));
  EXPECT_EQ(data->find("T")->grid().describe(), "y_2 2 × x_2 2");
}

TEST(Hdf4, PixelsOffTheEarthHaveNoPlace) {
  const TempDir folder;
  write_tile(folder / "edge.hdf", 2, 6, {{"a", 2, {1, 2, 3, 4}}, {"b", 2, {1, 2, 3, 4}}});
  const Values longitudes = cells_in(open_dataset({{folder / "edge.hdf"}})->find("longitude"));
  EXPECT_NEAR(longitudes[0], -157.5 / std::cos(27.5 * std::numbers::pi / 180), 1e-6);
  write_tile(folder / "beyond.hdf", 1, 6, {{"a", 2, {1, 2, 3, 4}}, {"b", 2, {1, 2, 3, 4}}});
  EXPECT_THAT(cells_in(open_dataset({{folder / "beyond.hdf"}})->find("longitude")),
              ElementsAre(testing::IsNan(), testing::IsNan(), testing::IsNan(), testing::Lt(-175)));
}

TEST(Hdf4, JoinsMoreTilesThanMayBeOpenAtOnce) {
  const TempDir folder;
  Source source;
  Values days;
  for (int16 day = 40; day > 0; --day) {
    source.paths.push_back(folder / fmt::format("MOD11A1.A2013{:03}.h12v10.hdf", day));
    write_tile(source.paths.back(), 12, 10, {{"a", 1, {day}}, {"b", 1, {0}}});
    days.insert(days.begin(), day);
  }
  const DatasetPtr data = open_dataset(source);
  EXPECT_EQ(data->find_axis("time")->labels.back(), "2013-02-09");
  EXPECT_EQ(cells_in(data->find("a")), days);
}

TEST(Hdf4, ReadsPlainArrays) {
  const TempDir folder;
  const int32 file = SDstart((folder / "plain.hdf").c_str(), DFACC_CREATE);
  write_array(file, {"first one", 2, {1, 2, 3, -3000}, 0.5}, "");
  write_array(file, {"second", 2, {1, 2, 3, 4}}, "");
  SDend(file);
  const DatasetPtr data = open_dataset({{folder / "plain.hdf"}});
  ASSERT_TRUE(data->find("first one"));
  EXPECT_THAT(cells_in(data->find("first one")), are_floats({0.5, 1, 1.5, NAN}));
  EXPECT_TRUE(data->find_axis("y")->points_down);
}

}  // namespace
}  // namespace sounder::test
