#include <numbers>

#include "core/geo/sphere.h"
#include "core/geo/weights.h"
#include "core/io/write.h"
#include "tests/io/sample_files.h"

namespace sounder::test {
namespace {

using NetcdfGeometry = FileTest;

const Geometry& geometry(const DatasetPtr& dataset, std::string_view name) {
  return dataset->find(name)->info().geometry;
}

TEST_F(NetcdfGeometry, FollowsCoordinatesAndCellMeasures) {
  const auto d = open(netcdf(R"(dimensions: a = 2; b = 2; nv = 4; variables:
      float p(a, b); p:units = "degrees_north"; p:bounds = "pb"; float pb(a, b, nv); pb:units = "degrees_north";
      float q(a, b); q:standard_name = "longitude"; float area(a, b);
      float v(a, b); v:coordinates = "p  q"; v:cell_measures = "area: area volume: volcello";
      data: p = 80, 81, 89, 88; q = 179, -179, 0, 90; area = 1, 2, 3, 4;)"));
  EXPECT_EQ(axes_of(d, "v"), "a:y b:x");
  EXPECT_EQ(d->find_axis("nv")->role, Role::other);
  EXPECT_THAT(values(geometry(d, "v").longitude), are({179, -179, 0, 90}));
  EXPECT_THAT(values(geometry(d, "v").latitude), are({80, 81, 89, 88}));
  EXPECT_THAT(values(geometry(d, "v").area), are({1, 2, 3, 4}));
  EXPECT_THAT(d->notices, tells("volcello is not among the files"));
  EXPECT_EQ(d->variables.size(), 1);
}

TEST_F(NetcdfGeometry, KnowsPopsAreasAndThicknesses) {
  const auto d = open(netcdf(R"(dimensions: z_t = 2; nlat = 1; nlon = 1; variables:
      float z_t(z_t); float dz(z_t); double TLONG(nlat, nlon); TLONG:units = "degrees_east";
      double TLAT(nlat, nlon); TLAT:units = "degrees_north"; double ULONG(nlat, nlon); ULONG:units = "degrees_east";
      double ULAT(nlat, nlon); ULAT:units = "degrees_north"; double TAREA(nlat, nlon); double UAREA(nlat, nlon);
      float T(z_t, nlat, nlon); T:coordinates = "TLONG TLAT z_t"; float U(z_t, nlat, nlon); U:coordinates = "ULONG ULAT";
      data: z_t = 500, 2000; dz = 1000, 2000;)"));
  EXPECT_EQ(geometry(d, "T").area->name(), "TAREA");
  EXPECT_EQ(geometry(d, "U").area->name(), "UAREA");
  EXPECT_THAT(d->find_axis("z_t")->bounds, are({0, 1000, 3000}));
}

TEST_F(NetcdfGeometry, ComputesPositionsRoundARotatedPole) {
  const auto d =
      open(netcdf(R"(dimensions: rlat = 2; rlon = 2; variables: float rlat(rlat); float rlon(rlon);
      char pole; pole:grid_mapping_name = "rotated_latitude_longitude";
      pole:grid_north_pole_latitude = 40.; pole:grid_north_pole_longitude = -170.;
      float v(rlat, rlon); v:grid_mapping = "pole"; data: rlat = 0, 90; rlon = 0, 90;)"));
  // The origin lies opposite the pole, and a quarter turn east of it is on the true equator.
  EXPECT_THAT(values(geometry(d, "v").longitude), are({10, 100, -170, -170}, 1e-9));
  EXPECT_THAT(values(geometry(d, "v").latitude), are({50, 0, 40, 40}, 1e-9));
  EXPECT_NE(geometry(d, "v").projection, nullptr);
}

TEST_F(NetcdfGeometry, PlacesUnstructuredCellsGivenInRadians) {
  const auto d = open(netcdf(
      R"(dimensions: cell = 2; nv = 3; variables: double clon(cell); clon:standard_name = "longitude";
      clon:units = "radian"; double clat(cell); clat:standard_name = "latitude"; clat:units = "radian";
      clon:bounds = "xv"; clat:bounds = "yv"; double xv(cell, nv); double yv(cell, nv); yv:units = "radian";
      float v(cell); v:coordinates = "clon clat"; data: clon = 0, 3.14159265359; clat = 0.5235987756, 0;
      xv = -0.785398163397, 0.785398163397, 0, 2.748893571891, 3.534291735289, 3.14159265359;
      yv = 0, 0, 1.570796326795, 0, 0, 1.570796326795;)"));
  EXPECT_EQ(axes_of(d, "v"), "cell:other");
  EXPECT_THAT(values(geometry(d, "v").longitude), are({0, 180}, 1e-6));
  EXPECT_THAT(values(geometry(d, "v").latitude), are({30, 0}, 1e-6));
  EXPECT_EQ(d->variables.size(), 1);
  const double sphere = 4 * std::numbers::pi * kEarthRadius * kEarthRadius;
  EXPECT_THAT(values(cell_area(d->find("v")->info())),
              are({sphere / 8, sphere / 16}, 1e-6 * sphere));
  EXPECT_NEAR(values(d, "yv")[2], std::numbers::pi / 2, 1e-9);

  const Output output{.info = d->find("v")->info(), .box = {{0, 2}}, .source = d};
  const auto writer = open_writer(dir / "out.nc", output);
  writer->write(output.box, std::vector<float>(2).data());
  writer->finish();
  const auto written = open(dir / "out.nc");
  EXPECT_THAT(values(written, "xv"), are({-45, 45, 0, 157.5, 202.5, 180}, 1e-6));
  EXPECT_THAT(values(written, "yv"), are({0, 0, 90, 0, 0, 90}, 1e-6));
  EXPECT_EQ(written->find("yv")->info().units, "degrees_north");
}

TEST_F(NetcdfGeometry, RepeatsTheValuesOfRaggedProfilesForEachSample) {
  const auto d = open(netcdf(R"(dimensions: profile = 3; obs = 4; station = 2; variables:
      int size(profile); size:sample_dimension = "obs"; int index(profile); index:instance_dimension = "station";
      float lon(station); float lat(station); float cast(profile); float temp(obs);
      data: size = 1, 0, 3; index = 1, 1, 0; lon = 10, 20; lat = 30, 40; cast = 7, 8, 9; temp = 1, 2, 3, 4;)"));
  EXPECT_THAT(values(d, "obs/cast"), are({7, 9, 9, 9}));
  EXPECT_THAT(values(d, "obs/lon"), are({20, 10, 10, 10}));
  EXPECT_THAT(values(geometry(d, "temp").latitude), are({40, 30, 30, 30}));
  EXPECT_THAT(values(d, "cast"), are({7, 8, 9}));
}

class Roms : public FileTest {
 protected:
  /// One row of three rho points, the last on land, with two levels.
  DatasetPtr with(const std::string& variables, const std::string& data = "") const {
    return open(netcdf(
        R"(dimensions: time = 1; s_rho = 2; eta_rho = 1; xi_rho = 3; eta_u = 1; xi_u = 2;
        variables: double s_rho(s_rho); double Cs_r(s_rho); double hc; double h(eta_rho, xi_rho);
        double mask_rho(eta_rho, xi_rho); double zeta(time, eta_rho, xi_rho);
        float lon_rho(eta_rho, xi_rho); float lat_rho(eta_rho, xi_rho); float lon_u(eta_u, xi_u); float lat_u(eta_u, xi_u);
        float temp(time, s_rho, eta_rho, xi_rho); float u(time, s_rho, eta_u, xi_u); )" +
        variables +
        R"( data: s_rho = -0.5, 0; Cs_r = -0.25, 0; hc = 20; h = 80, 180, 20; mask_rho = 1, 1, 0; zeta = 2, 0, _;
        lon_rho = 1, 2, 3; lon_u = 1.5, 2.5; lat_rho = 0, 0, 0; lat_u = 0, 0;
        temp = 1, 2, 3, 4, 5, 6; u = 1, 2, 3, 4; )" +
        data));
  }
};

TEST_F(Roms, MasksLandOnEachGrid) {
  const auto d = with("int mask_u(eta_u, xi_u);", "mask_u = 0, 1;");
  EXPECT_THAT(values(d, "temp"), are({1, 2, gap, 4, 5, gap}));
  EXPECT_THAT(values(d, "u"), are({gap, 2, gap, 4}));
  EXPECT_THAT(values(d, "mask_rho"), are({1, 1, 0}));
  EXPECT_THAT(read_values(*d->find("temp"), {{0, 1}, {0, 2}, {0, 1}, {1, 2}}),
              are({2, gap, 5, gap}));
  EXPECT_THAT(values(geometry(d, "temp").longitude), are({1, 2, 3}));
  EXPECT_THAT(values(geometry(d, "u").longitude), are({1.5, 2.5}));
}

TEST_F(Roms, DerivesAMissingStaggeredMask) {
  const auto d = with("");
  EXPECT_THAT(values(d, "u"), are({1, gap, 3, gap}));
  EXPECT_THAT(d->notices, tells("Staggered points have no mask"));
}

TEST_F(Roms, ComputesDepthFromFormulaTermsAlsoAtStaggeredPoints) {
  const auto d = with(R"(s_rho:standard_name = "ocean_s_coordinate_g2";
      s_rho:formula_terms = "s: s_rho C: Cs_r eta: zeta depth: h depth_c: hc";)");
  // -(2 + 82 (-10 - 20) / 100), -(180 (-10 - 45) / 200), -(20 (-10 - 5) / 40); then the surface.
  EXPECT_THAT(values(geometry(d, "temp").depth), are({22.6, 49.5, 7.5, -2, 0, 0}, 1e-12));
  EXPECT_THAT(values(geometry(d, "u").depth), are({36.05, 28.5, -1, 0}, 1e-12));
  EXPECT_EQ(geometry(d, "zeta").depth, nullptr);
}

TEST_F(Roms, ComputesDepthFromVtransformAlone) {
  const auto d = with("int Vtransform;", "Vtransform = 1;");
  // At rest: -10 - 15, -10 - 40, -10; the first rises by 2 (1 - 25 / 80).
  EXPECT_THAT(values(geometry(d, "temp").depth), are({23.625, 50, 10, -2, 0, 0}, 1e-12));
}

TEST_F(Roms, ComputesSigmaDepths) {
  const auto sigma = with(R"(s_rho:standard_name = "ocean_sigma_coordinate";
      s_rho:formula_terms = "sigma: s_rho eta: zeta depth: h";)");
  EXPECT_THAT(values(geometry(sigma, "temp").depth), are({39, 90, 10, -2, 0, 0}));
}

TEST_F(Roms, ComputesSongHaidvogelDepths) {
  const auto s = with(R"(s_rho:standard_name = "ocean_s_coordinate"; double a; double b;
      s_rho:formula_terms = "s: s_rho eta: zeta depth: h a: a b: b depth_c: hc";)",
                      "a = 2; b = 0.5;");
  const double c = -0.5 * std::sinh(1) / std::sinh(2) - 0.25;
  EXPECT_THAT(values(geometry(s, "temp").depth),
              are({9 - 60 * c, 10 - 160 * c, 10, -2, 0, 0}, 1e-12));
}

TEST_F(Roms, SaysSoWhenLevelsAreShown) {
  const auto d = with("");
  EXPECT_EQ(geometry(d, "temp").depth, nullptr);
  EXPECT_THAT(d->notices, tells("its levels are shown"));
}

}  // namespace
}  // namespace sounder::test
