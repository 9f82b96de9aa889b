#include "core/compute/regrid/lower.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/compute/arrays/neighbours.h"
#include "core/compute/regrid/faces.h"
#include "core/compute/regrid/fill.h"
#include "core/compute/regrid/flow.h"
#include "core/compute/regrid/mesh_slope.h"
#include "core/compute/regrid/points.h"
#include "core/geo/regrid/axis_weights.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"
#include "core/lang/value.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

/// The names of an operand's axes along which the step reads other cells than it gives.
std::vector<std::string> axes_read_along(const Regridding& step, const Node& operand) {
  if (step.plan) return step.plan->replaced();
  std::vector<std::string> names;
  for (const AxisPtr& axis : operand.grid.axes) {
    const bool moves = std::ranges::count(step.moves, axis, &FacesToCentres::faces) > 0;
    if (moves ||
        (step.kind != Regridding::Kind::centre && (axis->role <= Role::y || axis->is_mesh)))
      names.push_back(axis->name);
  }
  return names;
}

/// Removes from `domain` the cuts on the axes that the step reads along, if a step inside the
/// operand would otherwise have values only within those cuts. Returns whether it removed any.
bool lift_cuts(const Regridding& step, const Expr& operand, Domain& domain) {
  bool any = false;
  const auto inner = post_order(operand, [](const Node& node) { return node.has_deferred; });
  for (const std::string& axis : axes_read_along(step, *operand)) {
    const auto keeps_axis = [&](const Node* node) {
      return node->deferred && node->grid.position(axis);
    };
    if (!std::ranges::any_of(inner, keeps_axis)) continue;
    any = domain.cuts.erase(axis) + domain.scope.erase(axis) > 0 || any;
  }
  return any;
}

/// Applies `make` to the values. For directions it is applied to their unit vectors instead.
Expr apply_to_components(const Node& node, const Expr& values,
                         const std::function<Expr(const Expr&)>& make) {
  const std::optional<Directions> compass = Directions::of(node.operands[0]);
  if (!compass || node.deferred->regridding->method == RegridMethod::nearest) return make(values);
  const Expr precise = retyped(values, Precision::f64, Node::PrecisionRank::value);
  const Expr mean = compass->mean(make(compass->sine(precise)), make(compass->cosine(precise)));
  return compass->wrapped(retyped(mean, node.precision, Node::PrecisionRank::value));
}

/// Where the levels of a field lie, as doubles on its own axes.
Expr levels_on(const FieldInfo& info, const FieldPtr& levels) {
  const Array array{view(constant(0), info.grid, {}), {info.grid, info.grid.whole(), nullptr}};
  return position_on(array, levels);
}

/// The dates of points, as an axis without a role.
Axis dates_of_points(const Field& dates) {
  const std::vector<double> values = read_values(dates, dates.grid().whole());
  return {.name = dates.name(),
          .size = std::ssize(values),
          .units = dates.info().units,
          .values = values,
          .attributes = dates.info().attributes};
}

/// Between levels that are the same in all columns. Throws UsageError if none is covered.
SparseWeights flat_level_weights(const RegridPlan& plan, RegridMethod method) {
  const auto read = [](const FieldPtr& own) { return read_values(*own, own->grid().whole()); };
  const std::vector<double> from = read(plan.from_levels);
  const std::vector<double> to = read(plan.to_levels);
  SparseWeights weights = level_weights(from, to, method);
  if (!weights.sources.empty()) return weights;
  const auto ends = [&](const std::vector<double>& levels) {
    const auto [low, high] = std::ranges::minmax(levels);
    const std::string& units = plan.from_levels->info().units;
    return low == high ? fmt::format("only {:.6g} {}", low, units)
                       : fmt::format("{:.6g} to {:.6g} {}", low, high, units);
  };
  throw UsageError(
      fmt::format("the levels don't overlap: {0} has {1}, and {2} has {3}. One level, such as "
                  "{0}[:, :, 0], meets any depth",
                  plan.from.name, ends(from), plan.to.name, ends(to)));
}

/// Regrids horizontally and in time. Axes that `values` lacks are skipped.
Expr across_map_and_time(Expr values, const PointSampling& how) {
  const RegridPlan& plan = how.plan;
  const auto has = [&](const AxisPtr& axis) {
    return values->grid.position(axis->name).has_value();
  };
  if (plan.moves_plane && std::ranges::any_of(how.plane.from.axes, has)) {
    const Grid grid = ending_in(values->grid, how.plane.from, how.plane.from);
    values = blend_plane(view(values, grid, {}), how.plane);
  }
  for (const auto& [from, to] : plan.lines) {
    if (!has(from)) continue;
    SparseWeights weights = horizontal_weights(*from, *to, how.method);
    if (weights.sources.empty()) {
      throw UsageError(
          fmt::format("the grids don't overlap: {} runs from {} to {}, and {} from {} to {}",
                      from->name, from->label(0), from->label(from->size - 1), to->name,
                      to->label(0), to->label(to->size - 1)));
    }
    const bool by_area = how.method == RegridMethod::conservative;
    values = blend_along(values, from->name, to, std::move(weights),
                         by_area ? kernel::Needs::any : kernel::Needs::heaviest);
  }
  if (plan.from_time && has(plan.from_time))
    values = blend_along(values, plan.from_time->name, plan.to_time, *how.time, kernel::Needs::all);
  return values;
}

/// Depth comes first, in the source's own columns, so that a cell is made only of water from its
/// own depth. But levels that follow the target's terrain exist only in the target's columns.
Expr on_grid(const Expr& values, const PointSampling& how) {
  const RegridPlan& plan = how.plan;
  if (!plan.from_levels) return across_map_and_time(values, how);
  const std::string from = plan.from.grid.find(Role::z)->name;
  const AxisPtr to = plan.to.grid.find(Role::z);
  const Expr wanted = levels_on(plan.to, plan.to_levels);
  if (wanted->grid.rank() > 1) {
    return at_depths(across_map_and_time(values, how), across_map_and_time(how.depths, how), from,
                     wanted, to, how.method);
  }
  return across_map_and_time(
      how.depths->grid.rank() > 1
          ? at_depths(values, how.depths, from, wanted, to, how.method)
          : blend_along(values, from, to, flat_level_weights(plan, how.method), kernel::Needs::all),
      how);
}

Task<Expr> regridded(Session& session, const Node& node, Expr values) {
  const Regridding& step = *node.deferred->regridding;
  const auto how =
      std::make_shared<PointSampling>(PointSampling{*step.plan, step.method, step.key, {}, {}, {}});
  const RegridPlan& plan = how->plan;
  if (plan.moves_plane)
    how->plane =
        co_await weights_between(session, Ground::of(plan.from), Ground::of(plan.to), step.method);
  if (plan.from_time) {
    const std::function<SparseWeights(WorkProgress&)> make = [plan,
                                                              method = step.method](WorkProgress&) {
      return time_weights(*plan.from_time,
                          plan.to_time ? *plan.to_time : dates_of_points(*plan.to_dates), method);
    };
    const Index dates =
        plan.to_time ? plan.to_time->size : cell_count(plan.to_dates->grid().whole());
    how->time = co_await computed_once(session, Digest::of("time", step.key), 40 * dates, make);
  }
  if (plan.from_levels) how->depths = levels_on(plan.from, plan.from_levels);
  co_return apply_to_components(node, values, [&](const Expr& own) {
    return plan.points ? at_points(own, how) : on_grid(own, *how);
  });
}

/// For a section: whether each sample's nearest cell is among those kept. Null if all are.
Task<Expr> kept_along_track(Session& session, const Regridding& step, Scope cuts) {
  const RegridPlan& plan = *step.plan;
  if (!plan.points || !plan.moves_plane || !plan.to.grid.find(Role::x)) co_return nullptr;
  FieldInfo map = plan.from;
  map.grid = Ground::of(plan.from)->plane();
  const Expr kept = lang::Shape{map.grid, cuts, nullptr}.contains();
  if (!kept) co_return nullptr;
  const auto how = std::make_shared<PointSampling>(PointSampling{
      RegridPlan(map, plan.to), RegridMethod::nearest, Digest::of("kept", step.key), {}, {}, {}});
  how->plane =
      co_await weights_between(session, Ground::of(plan.from), Ground::of(plan.to), how->method);
  co_return at_points(view(kept, map.grid, {}), how);
}

}  // namespace

Task<Expr> lower_regridding(Session& session, const Node& node, std::vector<Expr> operands,
                            Domain domain) {
  const Regridding& step = *node.deferred->regridding;
  for (std::size_t n = 0; n < operands.size(); ++n) {
    Domain whole = domain;
    if (lift_cuts(step, node.operands[n], whole))
      operands[n] = co_await resolve(session, node.operands[n], whole);
  }
  Expr values;
  if (step.kind == Regridding::Kind::regrid) {
    values = co_await regridded(session, node, operands[0]);
    const Expr kept = co_await kept_along_track(session, step, domain.cuts);
    values = only_where(kept, values);
  } else if (step.kind == Regridding::Kind::centre) {
    values = stored(centred(node, operands));
  } else if (step.kind == Regridding::Kind::fill) {
    const GroundPtr ground = Ground::of(describe(*node.operands[0]));
    const Expr spread = apply_to_components(node, operands[0], [&](const Expr& own) {
      return spread_into_holes(own, *ground, step.reach);
    });
    values = choose(unary(Op::is_missing, operands[0]), spread, operands[0]);
  } else if (step.kind >= Regridding::Kind::east_slope) {
    values = co_await slope_on_mesh(session, operands[0], Ground::of(describe(*node.operands[0])),
                                    step.kind == Regridding::Kind::north_slope);
  } else {
    values = stored(flow_derivative(node, operands));
  }
  const Grid grid = join(node.grid, values->grid).value_or(node.grid);
  const Expr inside = lang::Shape{grid, node.extent, nullptr}.contains();
  co_return as_quantity(view(only_where(inside, values), grid, node.extent, node.main_field),
                        node.quantity);
}

}  // namespace sounder
