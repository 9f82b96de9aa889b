#include <numbers>

#include "core/compute/resolve.h"
#include "tests/language/volume.h"

namespace sounder::test {
namespace {

TEST_P(Language, ReductionsTakeSeveralAxes) {
  const Volume f = Volume::random(7, 5, 6, 3, 0.3);
  data = make_dataset({f.field("f", Precision::f64)});
  // Over x and z, which aren't stored side by side, and where x > 0.
  std::map<std::string, Values> expected;
  for (int y = 0; y < f.ny; ++y) {
    Values all;
    for (int n = 0; n < f.nx * f.nz; ++n)
      all.push_back(n % f.nx > 0 ? f.at(n % f.nx, y, n / f.nx) : kGap);
    const ReferenceStatistics own = reference_statistics(all);
    const auto count = static_cast<double>(own.count);
    expected["count(f"].push_back(count);
    expected["min(f"].push_back(own.min);
    expected["max(f"].push_back(own.max);
    expected["sum(f"].push_back(own.mean * count);
    expected["mean(f"].push_back(own.mean);
    expected["std(f"].push_back(own.deviation);
    expected["maxindex(f"].push_back(
        static_cast<double>(std::ranges::find(all, own.max) - all.begin()));
    std::erase_if(all, [](double value) { return std::isnan(value); });
    std::ranges::sort(all);
    expected["quantile(f, 0.5"].push_back((all[(all.size() - 1) / 2] + all[all.size() / 2]) / 2);
  }
  for (const auto& entry : expected) {
    const std::string& call = entry.first;
    const Values found = engine().run<Values>([&](Session& session) -> Task<Values> {
      const Expr expr = parse_expression(call + ", along: x, along: z)", data);
      const Domain domain{{}, {}, parse_expression("i > 0", data)};
      const Expr resolved = co_await resolve(session, expr, domain);
      const Cells cells = cells_of({resolved}, {});
      co_return co_await fetch_values(session, cells, resolved);
    });
    EXPECT_TRUE(same_values(found, entry.second, 1e-12)) << call;
  }
}

TEST_P(Language, DirectionsAreAveragedRoundTheCompass) {
  const Grid grid{{make_axis("row", 2, Role::y), make_axis("column", 3, Role::x)}};
  const auto field = [&](const char* name, const char* units, const char* standard_name,
                         double scale) {
    Values degrees{350, 90, 10, 20, 270, kGap};
    for (double& value : degrees) value *= scale;
    return memory_field({name, grid, Precision::f64, "", units, {{"standard_name", standard_name}}},
                        degrees);
  };
  constexpr double kRadian = 180 / std::numbers::pi;
  data = make_dataset({field("d", "degree", "wind_from_direction", 1),
                       field("q", "radians", "direction_of_sea_ice_velocity", 1 / kRadian),
                       field("e", "degree", "wind_from_direction standard_error", 1)});
  EXPECT_VALUES(values("mean(d, along: y)"), 5, kGap, 10);
  EXPECT_VALUES(values("mean(q, along: y)"), 5 / kRadian, kGap, 10 / kRadian);
  EXPECT_VALUES(values("mean(e, along: y)"), 185, 180, 10);
  EXPECT_VALUES(values("mean(d[0])"), 5);
  EXPECT_VALUES(values("std(d[0])"), std::sqrt(-2 * std::log(std::cos(15 / kRadian))) * kRadian);
  EXPECT_VALUES(values("mean(mean(i == 0 ? d : null, along: x))"), 5);
  EXPECT_VALUES(values("quantile(i == 1 ? null : d, 0.25)"), 0);
  EXPECT_VALUES(values("convolve(d[0], [0.5, 0.5])[:, 0]"), 5);
  EXPECT_VALUES(values("ddy(d)[0]"), 30, 30);
  EXPECT_VALUES(values("max(d)"), 350);
}

TEST_P(Language, OnlyPicturesFollowTheSliders) {
  const Script script = check_program(R"(
      field early = g - min(g);
      select high = g > mean(g);
      render with (shapeof(g)) {
        field inside = g - min(g);
        image = rgb(g - min(g), inside / 100, high);
      })",
                                      data);
  const auto second_row = [&](const Expr& expr) {
    return engine().run<Values>([&](Session& session) -> Task<Values> {
      const Domain domain{{}, {{"row", {1, 1}}}, nullptr};
      const Expr resolved = co_await resolve(session, expr, domain);
      const Cells cells = cells_of({expr}, domain.scope);
      co_return co_await fetch_values(session, cells, resolved);
    });
  };
  for (const FieldPtr& field : script.fields) EXPECT_VALUES(second_row(load(field)), 30, 40, 50);
  EXPECT_VALUES(second_row(parse_expression("g - min(g)", data)), 30, 40, 50);
  const Color& color = script.renders.at(0).image.value();
  EXPECT_VALUES(second_row(color[0]), 0, 1, 1);
  EXPECT_VALUES(second_row(color[1]), 0.3, 0.4, 0.5);
  EXPECT_VALUES(second_row(color[2]), 1, 1, 1);
}

TEST_P(Language, DensityFollowsTheKindsInFloats) {
  const Grid grid{{std::make_shared<Axis>(Axis{"p", 2, Role::z, "", "dbar", {0, 4000}})}};
  const auto field = [&](const char* name, const char* kind, std::vector<float> own) {
    return memory_field({.name = name,
                         .grid = grid,
                         .attributes = {{"standard_name", std::string("sea_water_") + kind}}},
                        std::move(own));
  };
  data = make_dataset({field("sa", "absolute_salinity", {36, 34.9F}),
                       field("ct", "conservative_temperature", {25, 1.5F}),
                       field("t", "temperature", {25, 1.5F})});
  // From Python's gsw 3.6.16.
  EXPECT_TRUE(same_values(values("sigma0(sa, ct)"), {23.961456, 27.798915}, 2e-6));
  EXPECT_TRUE(same_values(values("sigma(sa, ct, 2000)"), {32.262920, 37.030410}, 2e-6));
  EXPECT_TRUE(same_values(values("potential_temperature(sa, t)"), {25.000000, 1.180138}, 3e-4));
}

}  // namespace
}  // namespace sounder::test
