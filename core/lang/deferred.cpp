#include "core/lang/deferred.h"

#include "core/lang/groups.h"
#include "core/lang/node.h"
#include "core/lang/regridding.h"
#include "core/lang/units_of.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

bool reduces(Deferred::Kind kind) {
  switch (kind) {
    case Deferred::Kind::statistic:
    case Deferred::Kind::crossing:
    case Deferred::Kind::quantile: return true;
    case Deferred::Kind::scan:
    case Deferred::Kind::sort:
    case Deferred::Kind::index:
    case Deferred::Kind::gather:
    case Deferred::Kind::scatter:
    case Deferred::Kind::shift:
    case Deferred::Kind::derivative:
    case Deferred::Kind::gradient:
    case Deferred::Kind::filter:
    case Deferred::Kind::pin:
    case Deferred::Kind::regrid:
    case Deferred::Kind::ungroup:
    case Deferred::Kind::store: break;
  }
  return false;
}

/// Whether the step's results are values of its array, or differences of such values.
bool keeps_precision(const Deferred& step) {
  switch (step.kind) {
    case Deferred::Kind::statistic: return step.statistic <= Statistic::max;
    case Deferred::Kind::quantile:
    case Deferred::Kind::scan:
    case Deferred::Kind::index: return false;
    case Deferred::Kind::sort:
    case Deferred::Kind::gather:
    case Deferred::Kind::scatter:
    case Deferred::Kind::shift:
    case Deferred::Kind::gradient:
    case Deferred::Kind::derivative:
    case Deferred::Kind::filter:
    case Deferred::Kind::pin:
    case Deferred::Kind::regrid:
    case Deferred::Kind::ungroup:
    case Deferred::Kind::crossing:
    case Deferred::Kind::store: break;
  }
  return true;
}

/// Whether the step's results are the same quantity as its array.
bool keeps_quantity(const Deferred& step) {
  switch (step.kind) {
    case Deferred::Kind::statistic:
      return step.statistic <= Statistic::max || step.statistic == Statistic::mean;
    case Deferred::Kind::filter: return step.filter.averages();
    case Deferred::Kind::scan:
    case Deferred::Kind::index:
    case Deferred::Kind::derivative:
    case Deferred::Kind::gradient: return false;
    case Deferred::Kind::quantile:
    case Deferred::Kind::sort:
    case Deferred::Kind::gather:
    case Deferred::Kind::scatter:
    case Deferred::Kind::shift:
    case Deferred::Kind::pin:
    case Deferred::Kind::regrid:
    case Deferred::Kind::ungroup:
    case Deferred::Kind::crossing:
    case Deferred::Kind::store: break;
  }
  return true;
}

Expr defer_regridding(Deferred step, std::vector<Expr> operands) {
  const Regridding& regridding = *step.regridding;
  Node node = compound(Node::Kind::deferred, {operands[0]});
  for (const Expr& operand : operands) node.key.add(operand->key);
  node.key.add(step.kind, step.follows_sliders, regridding.key);
  node.grid = regridding.grid;
  node.extent = regridding.extent;
  node.main_field = regridding.like;
  if (regridding.keeps_quantity) node.quantity = operands[0]->quantity;
  if (regridding.keeps_quantity && !node.quantity) node.quantity = units_of_step(step, operands);
  node.precision_rank = Node::PrecisionRank::value;
  node.precision = operands[0]->precision;
  node.depth = 1;
  node.has_deferred = true;
  node.operands = std::move(operands);
  node.deferred = std::make_shared<Deferred>(std::move(step));
  return finish(std::move(node));
}

}  // namespace

std::vector<std::string> Deferred::axes() const {
  std::vector<std::string> all = more_axes;
  if (!axis.empty()) all.insert(all.begin(), axis);
  return all;
}

Grid without(Grid grid, const std::string& axis) {
  std::erase_if(grid.axes, [&](const AxisPtr& own) { return own->name == axis; });
  return grid;
}

Expr defer(Deferred step, std::vector<Expr> operands) {
  if (step.regridding) return defer_regridding(std::move(step), std::move(operands));
  const Expr array = operands[0];
  // What a gather reads may lie on any grid.
  Node node = compound(Node::Kind::deferred,
                       step.kind == Deferred::Kind::gather ? std::vector{operands[1]} : operands);
  node.key.add(step.kind, step.axis, step.statistic, step.on_surface, array->key);
  node.key.add(step.follows_sliders, step.from_last, step.ignores_filter);
  for (const std::string& axis : step.more_axes) node.key.add(axis);
  if (keeps_quantity(step)) node.quantity = array->quantity;
  if (!node.quantity) node.quantity = units_of_step(step, operands);
  const Filter& filter = step.filter;
  node.key.add(filter.kind, filter.channel, filter.axes.size());
  for (const Index length : filter.lengths) node.key.add(length);
  for (const double weight : filter.weights) node.key.add(weight);
  node.operands = std::move(operands);
  node.has_deferred = true;
  if (reduces(step.kind) && step.axis.empty()) {
    node.grid = {};
    node.extent = {};
    node.main_field = nullptr;
  } else {
    node.precision_rank = Node::PrecisionRank::value;
    node.precision = keeps_precision(step) ? array->precision : Precision::f64;
  }
  if (step.groups) {
    const Groups& groups = *step.groups;
    const bool back = step.kind == Deferred::Kind::ungroup;
    const std::string& from = (back ? groups.axis : groups.time)->name;
    node.key.add(groups.key);
    node.grid.axes[node.grid.position(from).value()] = back ? groups.time : groups.axis;
    node.extent.erase(from);
  }
  if (step.kind == Deferred::Kind::pin && node.main_field) {
    if (const auto position = node.main_field->grid().position(step.axis)) {
      node.main_field =
          pinned_field(node.main_field, *position, static_cast<Index>(node.operands[1]->number));
    }
  }
  if (reduces(step.kind) || step.kind == Deferred::Kind::pin) {
    for (const std::string& axis : step.axes()) {
      node.grid = without(node.grid, axis);
      node.extent.erase(axis);
    }
  }
  // Only a pin becomes more than a number or a field.
  if (step.kind != Deferred::Kind::pin) node.depth = 1;
  node.deferred = std::make_shared<Deferred>(std::move(step));
  return finish(std::move(node));
}

Expr mean_of_all(const Expr& expr, const std::string& axis) {
  return defer({.kind = Deferred::Kind::statistic,
                .axis = axis,
                .statistic = Statistic::mean,
                .ignores_filter = true},
               {expr});
}

Expr pinned(const Expr& expr, const std::string& axis, Index index) {
  if (expr->has_deferred)
    return defer({Deferred::Kind::pin, axis}, {expr, constant(static_cast<double>(index))});
  return rewrite(
      expr, [&](const Node& node) { return node.grid.position(axis).has_value(); },
      [&](const Node& node, std::vector<Expr> operands) {
        if (node.kind == Node::Kind::field) {
          return load(pinned_field(node.field, *node.grid.position(axis), index));
        }
        if (node.kind != Node::Kind::view) return with_operands(node, std::move(operands));
        Scope extent = node.extent;
        extent.erase(axis);
        FieldPtr like = node.main_field;
        if (const auto position = like ? like->grid().position(axis) : std::nullopt) {
          like = pinned_field(like, *position, index);
        }
        return as_quantity(view(operands[0], without(node.grid, axis), std::move(extent), like),
                           node.quantity);
      });
}

Expr following_sliders(const Expr& expr, const std::set<Digest>& fixed) {
  return rewrite(
      expr,
      [&](const Node& node) {
        return node.has_deferred && !node.field && !fixed.contains(node.key);
      },
      [](const Node& node, std::vector<Expr> operands) {
        if (!node.deferred) return with_operands(node, std::move(operands));
        Deferred step = *node.deferred;
        step.follows_sliders = true;
        return defer(std::move(step), std::move(operands));
      });
}

Expr on_surface(const Expr& expr, const Grid& vertices,
                const std::function<Expr(const Expr&)>& sample) {
  const auto runs_there = [](const Node& node) {
    return node.deferred ? node.deferred->on_surface
                         : !node.operands.empty() && node.kind != Node::Kind::view;
  };
  const auto there = [&](const Expr& own) {
    return runs_there(*own) || (own->grid.rank() == 0 && !own->has_deferred) ? nullptr
                                                                             : sample(own);
  };
  if (Expr whole = there(expr)) return whole;
  return rewrite(expr, runs_there, [&](const Node& node, std::vector<Expr> operands) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (Expr sampled = there(node.operands[i])) operands[i] = std::move(sampled);
    }
    if (!node.deferred) return with_operands(node, std::move(operands));
    // A number counts once for each vertex.
    if (operands[0]->grid.rank() == 0) operands[0] = view(operands[0], vertices, {});
    return defer(*node.deferred, std::move(operands));
  });
}

}  // namespace sounder
