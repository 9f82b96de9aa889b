#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <future>
#include <numeric>

#include "core/base/error.h"
#include "core/geo/cell_locator.h"
#include "core/geo/crs.h"
#include "core/geo/ground.h"
#include "core/io/gdal/loader.h"
#include "core/io/open.h"
#include "tests/gdal/tiff_file.h"
#include "tests/support/files.h"

namespace sounder::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Values = std::vector<double>;

Values all(const FieldPtr& field) { return read_values(*field, field->grid().whole()); }
auto are(const Values& values) {
  return testing::Pointwise(testing::NanSensitiveDoubleEq(), values);
}

class Geotiff : public testing::Test {
 protected:
  void SetUp() override {
    if (gdal::find_plugin() == nullptr) GTEST_SKIP() << "built without GDAL";
  }
  DatasetPtr open(const TiffFile& file) const {
    file.write(path);
    return open_dataset({{path}});
  }

  const TempDir folder;
  const std::string path = folder / "scene é 2020-01-01.tif";
};

TEST_F(Geotiff, MasksAndThenUnpacksEachBand) {
  const DatasetPtr data =
      open({.bands = 2,
            .values = {1, 10, -9, 20, 3, -9, 4, 40},
            .no_data = "-9",
            .items = band_item(1, "scale", "0.5") + band_item(1, "offset", "100")});
  EXPECT_EQ(data->cube->grid().describe(), "band 2 × y 2 × x 2");
  EXPECT_THAT(all(data->cube), are({1, NAN, 3, 4, 105, 110, NAN, 120}));
  EXPECT_THAT(read_values(*data->find("b2"), {{0, 2}, {1, 1}}), ElementsAre(110, 120));
  EXPECT_TRUE(data->find_axis("y")->points_down);
  EXPECT_THAT(all(open_dataset({{path}, {}, {{"data", {4}}}})->find("b1")), are({1, NAN, 3, NAN}));
}

TEST_F(Geotiff, TransparentPixelsAreMissing) {
  const DatasetPtr data = open({.bands = 2, .values = {1, -1, 2, 0, 3, -1, 4, -1}, .alpha = true});
  EXPECT_THAT(all(data->find("b1")), are({1, NAN, 3, 4}));
}

TEST_F(Geotiff, GeographicPixelsHaveCentresForAxes) {
  const DatasetPtr data = open({.epsg = 4326, .west = 10, .north = 50, .side = 0.5});
  EXPECT_THAT(data->find_axis("x")->values, ElementsAre(10.25, 10.75));
  EXPECT_THAT(data->find_axis("y")->values, ElementsAre(49.75, 49.25));
  EXPECT_EQ(data->find_axis("y")->units, "degrees_north");
  EXPECT_FALSE(data->find_axis("y")->points_down);
}

TEST_F(Geotiff, ProjectedPixelsHaveLongitudesAndLatitudes) {
  // The last pixel's centre is the origin of UTM zone 33 N.
  const DatasetPtr data = open({.epsg = 32633, .west = 499'955, .north = 45, .side = 30});
  EXPECT_EQ(data->find_axis("x")->units, "m");
  const Geometry& geometry = data->cube->info().geometry;
  EXPECT_NEAR(all(geometry.longitude)[3], 15, 1e-9);
  EXPECT_NEAR(all(geometry.latitude)[3], 0, 1e-9);
  EXPECT_NEAR(all(geometry.latitude)[1], 30 / 0.9996 / 110'574.3, 1e-9);
}

TEST_F(Geotiff, MapShowsEachProjectedPixelAtItsPlace) {
  // A UTM scene, and a polar stereographic one with the pole inside.
  for (TiffFile file : {TiffFile{.epsg = 32633, .west = 3e5, .north = 6e6, .side = 30},
                        TiffFile{.epsg = 3413, .west = -9.1e5, .north = 7.2e5, .side = 5e4}}) {
    file.width = 40;
    file.height = 30;
    file.values.resize(1200);
    FieldInfo info = open(file)->cube->info();
    const Values lon = all(info.geometry.longitude);
    const Values lat = all(info.geometry.latitude);
    for (const Projection kind :
         {Projection::plate_carree, Projection::north_polar, Projection::equal_area}) {
      const MapProjection map = Ground::of(info)->default_map(kind);
      const auto locator = Ground::of(info)->locator(map);
      const MapWindow window = locator->extent();
      for (int n = 0; n < 1200; ++n) {
        const MapPoint centre = *map.forward(lon[n], lat[n]);
        ASSERT_EQ(locator->find(centre.x, centre.y), n);
        ASSERT_TRUE(centre.x > window.x0 && centre.x < window.x1 && centre.y > window.y0 &&
                    centre.y < window.y1);
      }
      // Pictures interpolate between exact points, which may move a pixel on a cell's very edge.
      const auto pixels = locator->rasterise(window, 403, 50);
      int differing = 0;
      for (int n = 0; n < 403 * 50; ++n) {
        differing +=
            pixels[n] != locator->find(window.column_x(n % 403, 403), window.row_y(n / 403, 50))
                ? 1
                : 0;
      }
      EXPECT_LT(differing, 10);
    }
  }
}

TEST(Projections, GiveTheSameOnManyThreads) {
  const auto crs = find_crs("EPSG:27700");
  const auto project = [&] {
    Values x(10'000);
    Values y(x.size(), 3e5);
    std::iota(x.begin(), x.end(), 4e5);
    crs->to_lon_lat(x, y);
    return x;
  };
  std::vector<std::future<Values>> results(8);
  for (auto& result : results) result = std::async(std::launch::async, project);
  const Values alone = project();
  // The grid's central meridian, 2°W, lies a hundred metres further west in WGS 84.
  EXPECT_NEAR(alone[0], -2.0014, 1e-4);
  for (auto& result : results) EXPECT_EQ(result.get(), alone);
}

TEST_F(Geotiff, DatedBandsMakeATimeAxis) {
  for (const char* item : {"description", "ACQUISITION_DATE"}) {
    const bool is_role = item[0] == 'd';
    const DatasetPtr data = open({.height = 1,
                                  .bands = 2,
                                  .items = band_item(0, item, "X2000.02.18", is_role) +
                                           band_item(1, item, "2000-03-05", is_role)});
    EXPECT_THAT(data->cube->grid().axes[0]->labels, ElementsAre("2000-02-18", "2000-03-05"));
    EXPECT_EQ(data->cube->grid().axes[0]->role, Role::time);
  }
}

TEST_F(Geotiff, SeriesIsJoinedByMetadataOrNames) {
  Source source;
  const auto add = [&](const char* name, std::int16_t value, const char* items = "") {
    TiffFile{.width = 1, .height = 1, .values = {value}, .epsg = 32633, .items = items}.write(
        source.paths.emplace_back(folder / name));
  };
  add("MOD13Q1.A2013273.h12v10.006.2015270004031.tif", 3);
  add("copy of 2024-01-01.tif", 1, R"(<Item name="DATE_ACQUIRED">2013-01-05</Item>)");
  add("MOD13Q1.A2013257.h12v10.006.2015270004031.tif", 2);
  const DatasetPtr data = open_dataset(source);
  ASSERT_TRUE(data->cube);
  EXPECT_EQ(data->cube->grid().describe(), "time 3 × y 1 × x 1");
  EXPECT_THAT(data->find_axis("time")->labels,
              ElementsAre("2013-01-05", "2013-09-14", "2013-09-30"));
  EXPECT_THAT(all(data->cube), ElementsAre(1, 2, 3));
  EXPECT_TRUE(data->cube->info().geometry.longitude);
}

TEST_F(Geotiff, DamagedAndReplacedFilesAreErrors) {
  const DatasetPtr before =
      open({.width = 100, .height = 100, .values = std::vector<std::int16_t>(10'000)});
  std::filesystem::resize_file(path, 5000);
  EXPECT_THAT([&] { all(before->cube); }, ThrowsMessage<DataError>(HasSubstr("cut short")));
  EXPECT_THAT([&] { all(open_dataset({{path}})->cube); },
              ThrowsMessage<DataError>(HasSubstr(path)));
  std::filesystem::resize_file(path, 20);
  EXPECT_THAT([&] { open_dataset({{path}}); }, ThrowsMessage<DataError>(HasSubstr(path)));
}

TEST_F(Geotiff, NeverReachesANetwork) {
  const int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(server, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(server, 8), 0);
  ASSERT_EQ(getsockname(server, reinterpret_cast<sockaddr*>(&address), &size), 0);
  const std::string url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port)) + "/a.tif";
  setenv("GDAL_HTTP_TIMEOUT", "1", 1);
  setenv("no_proxy", "127.0.0.1", 1);

  write_file(path + ".aux.xml",
             "<PAMDataset><SRS>" + url +
                 R"(</SRS><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">/vsicurl/)" + url +
                 "</MDI></Metadata></PAMDataset>");
  EXPECT_THAT(all(open({})->cube), ElementsAre(1, 2, 3, 4));
  for (const char* prefix :
       {"", "/vsicurl/", "/vsicurl?url=", "/vsicurl_streaming/", "GTIFF_DIR:1:/vsicurl/"}) {
    EXPECT_THROW(gdal::find_plugin()->open(prefix + url), DataError) << prefix;
  }
  EXPECT_FALSE(find_crs(url));
  EXPECT_EQ(accept(server, nullptr, nullptr), -1);
  close(server);
}

TEST_F(Geotiff, OtherDriversAreGone) {
  write_file(
      path,
      R"(<VRTDataset rasterXSize="1" rasterYSize="1"><VRTRasterBand dataType="Byte" band="1"/></VRTDataset>)");
  EXPECT_THROW(gdal::find_plugin()->open(path), DataError);
}

TEST_F(Geotiff, ReadsARealNdviStack) {
  const std::string real = real_data_path("ndvi/somalia_mod13c1.tif");
  if (real.empty()) GTEST_SKIP() << "needs the real data";
  const DatasetPtr data = open_dataset({{real}});
  EXPECT_EQ(data->cube->grid().describe(), "time 275 × y 5 × x 5");
  EXPECT_EQ(data->find_axis("time")->labels.back(), "2012-01-17");
  const Values first = all(data->find("b1"));
  EXPECT_EQ(*std::min_element(first.begin(), first.end()), 4052);
  EXPECT_EQ(*std::max_element(first.begin(), first.end()), 5042);
}

TEST(WithoutThePlugin, OpeningSaysWhatIsMissing) {
  if (gdal::find_plugin() != nullptr) GTEST_SKIP() << "built with GDAL";
  const TempDir folder;
  TiffFile{}.write(folder / "a.tif");
  EXPECT_THAT([&] { open_dataset({{folder / "a.tif"}}); },
              ThrowsMessage<DataError>(HasSubstr("libgdal-dev")));
}

}  // namespace
}  // namespace sounder::test
