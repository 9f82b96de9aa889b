#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <filesystem>

#include "core/base/error.h"
#include "core/data/memory_field.h"
#include "core/geo/map_placement.h"
#include "core/io/cf/grid_mapping.h"
#include "core/io/gdal/loader.h"
#include "tests/geo/grids.h"
#include "tests/support/files.h"
#include "tests/writers/outputs.h"

namespace sounder::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

/// The same for ENVI and GeoTIFF.
class RasterWriter : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (GetParam() == std::string_view("tif")) require_gdal();
  }
  static void require_gdal() {
    if (gdal::find_plugin() == nullptr) GTEST_SKIP() << "built without GDAL";
  }
  std::string path() const { return folder_ / (std::string("a.") + GetParam()); }
  DatasetPtr round_trip(const Field& field, const Output& output, Index limit = 7) const {
    write_field(path(), field, output, limit);
    return reopen(path());
  }

 private:
  TempDir folder_;
};

INSTANTIATE_TEST_SUITE_P(Formats, RasterWriter, testing::Values("img", "tif"),
                         [](const auto& test) { return std::string(test.param); });

/// Whatever the stored order, directions, cut and blocks, each value lands at its own coordinates.
TEST_P(RasterWriter, ValuesKeepTheirPlaces) {
  EXPECT_TRUE(rc::check([&] {
    const auto step = [] { return *rc::gen::element(-0.5, 0.25); };
    const std::vector<AxisPtr> axes{
        std::make_shared<Axis>(Axis{"band", *rc::gen::inRange(1, 4), Role::band}),
        make_axis("lat", Role::y, "degrees_north", steps(40, step(), *rc::gen::inRange(2, 6))),
        make_axis("lon", Role::x, "degrees_east", steps(-9, step(), *rc::gen::inRange(2, 6)))};
    std::array<int, 3> order{0, 1, 2};
    for (int n = *rc::gen::inRange(0, 6); n > 0; --n)
      std::next_permutation(order.begin(), order.end());
    const FieldPtr field = counting_field({"v", {{axes[order[0]], axes[order[1]], axes[order[2]]}}},
                                          *rc::gen::element(Precision::f32, Precision::f64));
    Output output = whole_output(*field);
    for (Range& range : output.box) {
      range.begin = *rc::gen::inRange<Index>(0, range.count);
      range.count -= range.begin;
    }
    const FieldPtr cube = round_trip(*field, output, *rc::gen::inRange(1, 30))->cube;
    const Axis& y = *cube->grid().axes[1];
    const Axis& x = *cube->grid().axes[2];
    RC_ASSERT(y.edge(0) > y.edge(1) && x.edge(0) < x.edge(1));
    const Values values = all_values(cube);
    RC_ASSERT(std::ssize(values) == cell_count(output.box));
    for (Index n = 0; n < std::ssize(values); ++n) {
      const double lat = y.value(n / x.size % y.size);
      const double lon = x.value(n % x.size);
      const std::array<Index, 3> at{
          output.box[*field->grid().position("band")].begin + n / x.size / y.size,
          axes[1]->nearest(lat), axes[2]->nearest(lon)};
      RC_ASSERT(axes[1]->value(at[1]) == lat && axes[2]->value(at[2]) == lon);
      const double expected =
          read_values(*field, {{at[order[0]], 1}, {at[order[1]], 1}, {at[order[2]], 1}})[0];
      RC_ASSERT(values[n] == expected || (std::isnan(values[n]) && std::isnan(expected)));
    }
  }));
}

TEST_P(RasterWriter, KeepsDatesAndWavelengths) {
  FieldInfo info = lon_lat_grid({0, 1}, {0, 1});
  Axis time{"t", 2, Role::time, "", "hours since 2001-02-03", {0, 24}};
  time.labels = {"2001-02-03", "2001-02-04"};
  info.grid.axes.insert(info.grid.axes.begin(), std::make_shared<Axis>(time));
  FieldPtr field = counting_field(info);
  EXPECT_EQ(round_trip(*field, whole_output(*field))->find_axis("time")->labels, time.labels);
  info.grid.axes[0] = make_axis("band", Role::band, "nm", {450.125, 2200.0625});
  field = counting_field(info);
  EXPECT_THAT(round_trip(*field, whole_output(*field))->find_axis("band")->values,
              ElementsAre(450.125, 2200.0625));
}

TEST_P(RasterWriter, CutOfATurnedImageStaysInPlace) {
  FieldInfo info{"v",
                 {{std::make_shared<Axis>(Axis{"y", 4, Role::y}),
                   std::make_shared<Axis>(Axis{"x", 4, Role::x})}}};
  place_on_map(info.geometry, info.grid, {"EPSG:32612", "x", "y", {100, 3, 4, 200, 4, -3}});
  const FieldPtr field = counting_field(info);
  Output output = whole_output(*field);
  output.box = {{1, 2}, {2, 2}};
  const DatasetPtr back = round_trip(*field, output);
  EXPECT_THAT(all_values(back->cube), ElementsAre(6, 7, 10, 11));
  EXPECT_THAT(back->cube->info().geometry.projection->transform,
              Pointwise(DoubleNear(1e-9), Values{110, 3, 4, 205, 4, -3}));
}

TEST_P(RasterWriter, TranslatesACfProjectionInKilometres) {
  FieldInfo info{
      "v", {{make_axis("y", Role::y, "km", {-20, 0}), make_axis("x", Role::x, "km", {100, 120})}}};
  io::Notices notices;
  cf::apply_grid_mapping(info,
                         {{"grid_mapping_name", "polar_stereographic"},
                          {"straight_vertical_longitude_from_pole", "58"},
                          {"latitude_of_projection_origin", "90"},
                          {"standard_parallel", "60"},
                          {"false_easting", "100"},
                          {"earth_radius", "6371000"}},
                         notices);
  const FieldPtr field = counting_field(info);
  const DatasetPtr back = round_trip(*field, whole_output(*field));
  EXPECT_THAT(back->find_axis("x")->values, ElementsAre(100e3, 120e3));
  EXPECT_NEAR(all_values(back->find("latitude"))[0], 90, 1e-6);
  EXPECT_NEAR(all_values(back->find("longitude"))[3], 58 + 45, 1e-6);
}

TEST_P(RasterWriter, SaysWhenPositionsAreLost) {
  const FieldPtr field = counting_field(curvilinear_grid(60, 60, polar_cap(30, 30, 1)));
  EXPECT_THAT(write_field(path(), *field, whole_output(*field), 4000),
              ElementsAre(HasSubstr("where on the Earth")));
}

TEST_P(RasterWriter, WritesCounts) {
  const FieldPtr field = memory_field(lon_lat_grid({0, 1}, {5}), Values{0, 0x1p40 + 1});
  EXPECT_EQ(all_values(round_trip(*field, {field->info(), field->grid().whole(), true})->cube),
            all_values(field));
}

TEST_P(RasterWriter, RefusesWhatItCantHold) {
  const auto expect_refusal = [&](const FieldInfo& info, const char* cause) {
    EXPECT_THAT(
        [&] {
          open_writer(path(), {info, info.grid.whole()});
        },
        ThrowsMessage<UsageError>(HasSubstr(cause)));
    EXPECT_TRUE(std::filesystem::is_empty(std::filesystem::path(path()).parent_path()));
  };
  expect_refusal({"v"}, "two dimensions");
  expect_refusal(lon_lat_grid({0, 1}, {0, 1, 3}), "lat is uneven");
  FieldInfo info = lon_lat_grid({0, 1}, {0, 1});
  info.grid.axes.insert(info.grid.axes.begin(), {make_axis("t", Role::time, "", {0, 1}),
                                                 make_axis("z", Role::z, "", {0, 1})});
  expect_refusal(info, "not both t and z");
}

TEST(EnviWriter, LeavesTheHeaderOfAnotherFileAlone) {
  const TempDir folder;
  const FieldPtr first = counting_field(lon_lat_grid({0, 1}, {0, 1}));
  const FieldPtr second = counting_field(lon_lat_grid({0, 1, 2}, {0, 1}));
  write_field(folder / "a.dat", *first, whole_output(*first));
  write_field(folder / "a.img", *second, whole_output(*second));
  EXPECT_EQ(reopen(folder / "a.dat")->find_axis("x")->size, 2);
  EXPECT_EQ(reopen(folder / "a.img")->find_axis("x")->size, 3);
}

TEST(EnviWriter, WritesASpectralLibrary) {
  Axis spectra{"endmember", 2};
  spectra.labels = {"clay, wet", "{road}"};
  Axis bands{"band", 3, Role::band, "wavelength", "nm", {400, 500, 600}};
  bands.bad = {2};
  const FieldPtr field =
      memory_field({"v", {{std::make_shared<Axis>(bands), std::make_shared<Axis>(spectra)}}},
                   Values{1, 2, 3, 4, 5, 6});
  const TempDir folder;
  write_field(folder / "a.sli", *field, whole_output(*field));
  const DatasetPtr back = reopen(folder / "a.sli");
  EXPECT_THAT(back->find_axis("spectrum")->labels, ElementsAre("clay; wet", "(road)"));
  EXPECT_EQ(back->find_axis("band")->values, bands.values);
  EXPECT_THAT(all_values(back->find("data")),
              Pointwise(testing::NanSensitiveDoubleEq(), Values{1, 3, NAN, 2, 4, NAN}));
}

}  // namespace
}  // namespace sounder::test
