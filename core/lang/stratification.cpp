#include "core/lang/stratification.h"

#include "core/base/error.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/levels.h"
#include "core/lang/sea_pressure.h"
#include "core/lang/seawater.h"
#include "core/lang/units_of.h"

namespace sounder {
namespace {

/// In m/s², and at 45° where cells have no latitude.
Expr gravity_at(const Expr& values, const Expr& dbar) {
  const FieldPtr latitude = Ground::of(values->main_field->info())->latitude();
  const bool is_known = latitude && join(values->grid, latitude->grid()).value_or(Grid()).rank() ==
                                        values->grid.rank();
  const Expr sine = unary(Op::sin, (is_known ? load(latitude) : constant(45)) * kDegree);
  return (sine * sine * 5.3024e-3 + 1) * 9.780327 + dbar * 2.2e-6;
}

}  // namespace

Expr buoyancy_frequency_squared(const Expr& salinity, const Expr& temperature,
                                const Dataset& data) {
  const Expr water = salinity + temperature;
  const AxisPtr axis = column_axis(water);
  if (!water->main_field || !has_sea_pressure(*water->main_field, data))
    throw UsageError("n2 needs the depths or the pressures of the levels");
  // Adding this zero makes the arithmetic double, since an index is a double. Densities at deep
  // levels differ by less than a float can show.
  const Expr zero = load(index_field(axis)) * 0;
  const auto beside = [&](const Expr& values, double distance) {
    return defer({Deferred::Kind::shift, axis->name},
                 {view(values, water->grid, water->extent), constant(distance), constant(NAN)});
  };
  const Parcel own = Parcel::of(salinity, temperature, data);
  const Parcel here{own.salinity + zero, own.heat + zero, own.is_teos10};
  const Parcel next{beside(own.salinity, 1) + zero, beside(own.heat, 1) + zero, own.is_teos10};
  const Expr dbar = sea_pressure(water, data) + zero;
  const Expr step = beside(dbar, 1) - dbar;
  // Between two levels, both their waters are taken to the pressure in the middle.
  const Expr middle = dbar + step / 2;
  const Expr gravity = gravity_at(water, middle);
  const Expr after =
      defer({Deferred::Kind::store},
            {gravity * gravity * (next.sigma(middle) - here.sigma(middle)) / (step * 1e4)});
  const Expr before = beside(after, -1);
  const Expr step_before = beside(step, -1);
  const Expr between = (after * step_before + before * step) / (step + step_before);
  const Expr result = choose(unary(Op::is_missing, before), after,
                             choose(unary(Op::is_missing, after), before, between));
  return with_units(view(result, water->grid, water->extent, water->main_field), "s-2");
}

Expr mixed_layer_depth(const Expr& salinity, const Expr& temperature, const Dataset& data) {
  constexpr double kReferenceDepth = 10;  // m
  constexpr double kDensityStep = 0.03;   // kg/m³
  // A profile that starts below this may have missed the mixed layer.
  constexpr double kDeepestStart = 20;  // m
  const Expr water = salinity + temperature;
  const AxisPtr axis = column_axis(water);
  const Expr sigma = view(potential_density(salinity, temperature, constant(0), data), water->grid,
                          water->extent, water->main_field);
  const Expr depth = view(where_present(depth_of_cells(water), water), water->grid, water->extent,
                          water->main_field);
  const auto extreme = [&](Statistic statistic) {
    return defer({Deferred::Kind::statistic, axis->name, statistic}, {depth});
  };
  const bool of_points = Ground::of(water->main_field->info())->has_points();
  const Expr top = greatest(extreme(Statistic::min), constant(kReferenceDepth));
  const Expr reference = on_level(sigma, depth, top);
  // The levels above the reference depth are moved down to it.
  const Expr found = on_level(greatest(depth, top), choose(is_less(depth, top), reference, sigma),
                              reference + kDensityStep);
  // If a model's column is mixed throughout, the layer reaches the floor. A measured profile may
  // just end too soon, so it gives no result.
  const Expr result = of_points
                          ? only_where(is_less(top, constant(kDeepestStart)), found)
                          : choose(unary(Op::is_missing, found), extreme(Statistic::max), found);
  return with_units(view(result, result->grid, result->extent, water->main_field), "m");
}

}  // namespace sounder
