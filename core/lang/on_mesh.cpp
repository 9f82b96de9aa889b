#include "core/lang/on_mesh.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"
#include "core/geo/vertical.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"
#include "core/lang/units_of.h"

namespace sounder {
namespace {

/// The slope along the model's levels, and not at constant depth. `like` lends the geometry.
Expr slope_along_levels(const Expr& values, const Expr& like, Role role) {
  FieldInfo info{"slope", values->grid, values->precision};
  info.geometry = describe(*like).geometry;
  Regridding step{
      .kind = role == Role::x ? Regridding::Kind::east_slope : Regridding::Kind::north_slope,
      .key = Ground::of(info)->key(),
      .grid = values->grid,
      .extent = values->extent,
      .keeps_quantity = false};
  step.like = description_field(std::move(info), Digest::of(step.key, values->key));
  const Expr placed = view(values, values->grid, values->extent, step.like);
  return defer(std::move(step), {placed});
}

AxisPtr levels_of(const Expr& values) {
  const AxisPtr z = values->grid.find(Role::z);
  return z && z->size > 1 ? z : nullptr;
}

Expr down_the_column(const Expr& values) {
  return defer({Deferred::Kind::derivative, levels_of(values)->name}, {values});
}

Expr plain_number(const Expr& values) {
  return with_units(retyped(values, Precision::f64, Node::PrecisionRank::number), "1");
}

}  // namespace

bool lies_on_mesh(const Expr& values) {
  return values->grid.mesh() && Ground(describe(*values)).is_mesh();
}

void require_rows(const Expr& values, std::string_view function) {
  if (!lies_on_mesh(values)) return;
  throw UsageError(fmt::format(
      "{0} needs rows and columns, and {1} lies on a mesh. Put it on a grid first, as in "
      "regrid({1}, like: lonlat(0.5))",
      function, describe(*values).name));
}

Expr mesh_derivative(const Expr& values, Role role) {
  if (Directions::of(values))
    throw UsageError("directions on a mesh have no derivative; take those of the components");
  const std::string units = unit_product(units_of(values), "m", -1);
  Expr slope = with_units(slope_along_levels(values, values, role), units);
  const Vertical vertical(describe(*values));
  if (!levels_of(values) || !vertical.follows_terrain()) return slope;
  const Expr tilt = plain_number(slope_along_levels(load(vertical.depth()), values, role));
  return with_units(slope - with_units(down_the_column(values), units) * tilt, units);
}

Expr mesh_gradient(const Expr& values) {
  const auto squared = [](const Expr& part) {
    const Expr plain = with_units(part, "1");
    return plain * plain;
  };
  Expr sum = squared(mesh_derivative(values, Role::x)) + squared(mesh_derivative(values, Role::y));
  if (levels_of(values)) sum = sum + squared(down_the_column(values));
  return with_units(unary(Op::sqrt, sum), unit_product(units_of(values), "m", -1));
}

/// As a vector in space the flow needs no metric terms, and has no trouble at the poles.
Expr mesh_flow(Regridding::Kind kind, const Expr& u, const Expr& v) {
  const GroundPtr ground = Ground::of(describe(*(u + v)));
  const auto of = [](Op op, const FieldPtr& degrees) {
    const Expr angle = retyped(load(degrees), Precision::f64, Node::PrecisionRank::value) * kDegree;
    return plain_number(unary(op, angle));
  };
  const Expr sine = of(Op::sin, ground->longitude());
  const Expr cosine = of(Op::cos, ground->longitude());
  const Expr height = of(Op::sin, ground->latitude());
  const std::array east{0 - sine, cosine, constant(0)};
  const std::array north{0 - height * cosine, 0 - height * sine, of(Op::cos, ground->latitude())};
  const std::string units = units_of(u);
  const auto in_metres_a_second = [](const Expr& part) {
    return with_units(part, "1") * conversion(units_of(part), "m s-1").value_or(Conversion()).scale;
  };
  Expr sum = constant(0);
  for (std::size_t k = 0; k < 3; ++k) {
    const Expr flow = in_metres_a_second(u) * east.at(k) + in_metres_a_second(v) * north.at(k);
    const Expr placed = view(flow, flow->grid, flow->extent, (u + v)->main_field);
    const Expr along_x = with_units(mesh_derivative(placed, Role::x), "1");
    const Expr along_y = with_units(mesh_derivative(placed, Role::y), "1");
    sum =
        sum + (kind == Regridding::Kind::divergence ? along_x * east.at(k) + along_y * north.at(k)
                                                    : along_x * north.at(k) - along_y * east.at(k));
  }
  return with_units(sum, conversion(units, "m s-1") ? "s-1" : unit_product(units, "m", -1));
}

}  // namespace sounder
