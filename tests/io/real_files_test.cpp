#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

/// The count and mean that netCDF4-python, GDAL or Spectral Python give.
struct Reference {
  const char* file;
  const char* variable;
  Index count;
  double mean;
};

void check(const std::string& path, const Reference& reference) {
  SCOPED_TRACE(path);
  Index count = 0;
  double sum = 0;
  for (const double value : values(open(path), reference.variable)) {
    if (std::isnan(value)) continue;
    ++count;
    sum += value;
  }
  EXPECT_EQ(count, reference.count);
  EXPECT_NEAR(sum / count, reference.mean, 1e-6 * std::abs(reference.mean));
}

TEST(RealFiles, TheSamplesAgreeWithOtherReaders) {
  for (const Reference& reference : std::vector<Reference>{
           {"levitus_climatology.cdf", "TEMP", 718725, 8.2670449},
           {"coads_climatology.cdf", "SST", 104778, 18.095342},
       }) {
    check(sample_path(reference.file), reference);
  }
  const auto levitus = open(sample_path("levitus_climatology.cdf"));
  EXPECT_EQ(axes_of(levitus, "TEMP"), "ZAXLEVITR:z YAXLEVITR:y XAXLEVITR:x");
  EXPECT_EQ(levitus->find_axis("ZAXLEVITR")->bounds.size(), 21);
  EXPECT_THAT(levitus->notices, testing::IsEmpty());
}

TEST(RealFiles, TheCollectionAgreesWithOtherReaders) {
  for (const Reference& reference : std::vector<Reference>{
           {"ocean/Arctic20_1to5Feb_2016.nc", "temperature", 275115, 1.7932068},
           {"ocean/CESM_BGC_coarse_global_clim.nc", "NO3", 17700, 13.606904},
           {"ocean/cesm_pop_monthly.nc", "NO3", 2880, 21.93884},
           {"ocean/fields_biogem_2d.nc", "ocn_sur_temp", 934, 18.055742},
           {"ndvi/kilimanjaro_gimms_1981_2013.nc", "ndvi", 70200, 0.53987536},
           {"formats/netcdf/reduced.nc", "sst", 11752, 12.994084},
           {"formats/netcdf/trmm-nc4z.nc", "pcp", 1600, 0.073929662},
           {"formats/netcdf/basin_mask.nc", "basin", 1155196, 6.2225657},
           {"formats/netcdf/short_as_unsigned.nc", "Band1", 4, 32767},
           {"hyperspectral/jasper_ridge.img", "data", 1980000, 0.11941434},
           {"hyperspectral/cuprite.img", "data", 846000, 0.38336464},
           {"hyperspectral/corn-kernel-hyperspectral.raw", "data", 773140, 601.54393},
           {"ndvi/netherlands_mod13a3.img", "data", 145770, 0.64477033},
           {"formats/envi/aea_compressed.dat", "data", 1302, 150.53533},
           {"formats/envi/uint16_envi_bigendian.dat", "data", 400, 126.765},
           {"hyperspectral/usgs_1995_aviris.sli", "data", 111552, 0.51100856},
       }) {
    const std::string path = real_data_path(reference.file);
    if (path.empty()) GTEST_SKIP() << reference.file << " is absent.";
    check(path, reference);
  }
}

TEST(RealFiles, CrocosLowestLevelLiesJustAboveTheSeaFloor) {
  const std::string path = real_data_path("ocean/croco_his.nc");
  if (path.empty()) GTEST_SKIP() << "The CROCO sample is absent.";
  const auto d = open(path);
  const std::vector<double> floor = read_values(*d->find("h"), {{20, 1}, {5, 2}});
  const double depth =
      read_values(*d->find("u")->info().geometry.depth, {{1, 1}, {0, 1}, {20, 1}, {5, 1}})[0];
  EXPECT_NEAR(depth / ((floor[0] + floor[1]) / 2), 0.965, 0.002);
}

}  // namespace
}  // namespace sounder::test
