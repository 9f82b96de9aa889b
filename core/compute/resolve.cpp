#include "core/compute/resolve.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/compute/arrays/array_field.h"
#include "core/compute/arrays/reduction.h"
#include "core/compute/arrays/steps.h"
#include "core/compute/circular.h"
#include "core/compute/filters/filters.h"
#include "core/compute/regrid/lower.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/node.h"
#include "core/lang/units_of.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

void check_kept(const Scope& extent, const Scope& cuts) {
  for (const auto& [axis, range] : extent) {
    const auto cut = cuts.find(axis);
    if (cut == cuts.end() || (cut->second.begin < range.end() && range.begin < cut->second.end())) {
      continue;
    }
    throw UsageError(fmt::format("a subscript asks for {}:{} of {}, and --at keeps none of that",
                                 range.begin, range.end() - 1, axis));
  }
}

/// The cells that the expressions have in common. An expression's explicit range of indices
/// overrides a held axis.
Cells cells_for(const std::vector<Expr>& expressions, const Domain& domain,
                const Expr& filter = nullptr) {
  const Scope extent = common_extent(expressions);
  check_kept(extent, domain.cuts);
  Scope scope = domain.scope;
  for (const auto& [axis, range] : extent) {
    scope.erase(axis);
    if (domain.cuts.contains(axis)) scope[axis] = domain.cuts.at(axis);
  }
  return cells_of(expressions, scope, filter);
}

/// `values` over the cells that `step` runs on, which is all that is kept of its axis.
Array array_for(const Expr& values, const Deferred& step, Domain domain) {
  if (!step.axis.empty() || step.kind == Deferred::Kind::filter) domain.scope = domain.cuts;
  return {values, cells_for({values}, domain)};
}

double share_of(const Expr& share) {
  if (share->number >= 0 && share->number <= 1) return share->number;
  throw UsageError("the share of a quantile lies from 0 to 1");
}

/// The sorted values of each line, or of all cells, dealt out to the cells where `active` holds.
Expr sorted_into(const Array& array, const Deferred& step, const Domain& domain,
                 const Expr& active) {
  const bool flat = step.axis.empty();
  Expr sorted = flat ? flat_sort(array) : sort_along(array, step.axis);
  if (is_constant(active)) return sorted;
  const Array ones{view(only_where(active, constant(1)), array.cells.grid, {}), array.cells};
  if (flat) return gather({sorted, array.cells}, flat_scan(ones) - 1);
  const Cells cells = array_for(array.values, step, domain).cells;
  const std::size_t d = array.position(step.axis);
  const Expr own = load(index_field(cells.grid.axes[d])) - static_cast<double>(cells.box[d].begin);
  const Expr further = scan_along(ones, step.axis) - 1 - own;
  return gather({sorted, cells},
                flat_index(cells) + further * static_cast<double>(lines_of(cells.box, d).inner));
}

/// A reduction along named axes. It runs over all their kept indices, even where a slider holds
/// one.
Reduction reduction_for(const Deferred& step, const Expr& values, const Expr& weight,
                        Domain domain) {
  domain.scope = domain.cuts;
  return {values, cells_for({values, weight}, domain, domain.filter), step.axes(), weight,
          step.groups};
}

/// For the steps that give a field.
Expr lower_to_field(const Deferred& step, const std::vector<Expr>& operands, const Domain& domain) {
  const std::string& axis = step.axis;
  const auto whole = [&] { return array_for(operands[0], step, domain); };
  const auto narrowed = [&] {
    return array_for(only_where(domain.filter, operands[0]), step, domain);
  };
  switch (step.kind) {
    case Deferred::Kind::statistic:
      return reduce(
          reduction_for(step, operands[0], operands.size() > 1 ? operands[1] : nullptr, domain),
          step.statistic);
    case Deferred::Kind::ungroup:
      return pick_along(operands[0], step.groups->axis->name, step.groups->time,
                        step.groups->of_step);
    case Deferred::Kind::crossing:
      return crossing_along(narrowed(), operands[1], axis, step.from_last);
    case Deferred::Kind::quantile:
      if (step.groups) {
        return quantile_of_groups(reduction_for(step, operands[0], nullptr, domain),
                                  share_of(operands[1]));
      }
      return quantile_along(narrowed(), step.axes(), share_of(operands[1]));
    case Deferred::Kind::scan:
      return axis.empty() ? flat_scan(narrowed()) : scan_along(narrowed(), axis);
    case Deferred::Kind::sort:
      return sorted_into(narrowed(), step, domain, both(operands[1], domain.filter));
    case Deferred::Kind::index: return flat_index(whole().cells);
    case Deferred::Kind::gather: return gather(whole(), operands[1]);
    case Deferred::Kind::scatter: {
      const Expr at = only_where(domain.filter, operands[1]);
      return scatter({operands[0], cells_for({operands[0], at}, domain)}, at);
    }
    case Deferred::Kind::shift: {
      const double distance = operands[1]->number;
      if (distance != std::floor(distance)) {
        throw UsageError(fmt::format("a shift is by a whole number of cells, not {}", distance));
      }
      return shift_along(whole(), axis, distance,
                         operands.size() > 2 ? std::optional(operands[2]->number) : std::nullopt);
    }
    case Deferred::Kind::derivative: return derivative_along(whole(), axis);
    case Deferred::Kind::gradient: return gradient_length(whole(), step.axes());
    case Deferred::Kind::filter: return apply_filter(step.filter, operands, whole().cells);
    case Deferred::Kind::pin:
      return pinned(operands[0], axis, static_cast<Index>(operands[1]->number));
    default: return stored(operands[0]);
  }
}

Task<Expr> lower(Session& session, const Node& node, std::vector<Expr> operands, Domain domain) {
  const Deferred& step = *node.deferred;
  if (domain.filter_on) domain.filter = domain.filter_on(operands[0]->grid);
  if (!step.follows_sliders) domain.scope = domain.cuts;
  if (step.regridding) co_return co_await lower_regridding(session, node, operands, domain);
  domain.filter = step.ignores_filter ? nullptr : filter_left_for({operands[0]}, domain.filter);
  if (step.kind == Deferred::Kind::quantile || step.kind == Deferred::Kind::shift ||
      step.kind == Deferred::Kind::filter) {
    for (std::size_t i = 1; i < operands.size() && operands[i]->grid.rank() == 0; ++i) {
      const double number = co_await fetch_number(session, operands[i]);
      operands[i] = constant(number);
    }
  }
  if (step.kind == Deferred::Kind::statistic && step.axis.empty()) {
    const Cells cells = cells_for(operands, domain, domain.filter);
    const bool averages =
        step.statistic == Statistic::mean || step.statistic == Statistic::deviation;
    const PendingMoments pending(
        session,
        Request::moments(cells, averages ? operands[0] : as_quantity(operands[0], nullptr)));
    const Moments moments = co_await pending.get();
    co_return constant(statistic_of(moments, step.statistic));
  }
  if (step.kind == Deferred::Kind::quantile && step.axis.empty()) {
    const Array array = array_for(only_where(domain.filter, operands[0]), step, domain);
    const double value = co_await flat_quantile(session, array, share_of(operands[1]));
    co_return constant(value);
  }
  for (const AxisPtr& axis : operands[0]->grid.axes) {
    if (axis->size == 0) throw UsageError(fmt::format("the axis {} is empty", axis->name));
  }
  const Expr field = lower_to_field(step, operands, domain);
  const Grid grid = join(node.grid, field->grid).value_or(node.grid);
  Scope extent = node.extent;
  if (step.groups && step.kind != Deferred::Kind::ungroup) {
    const Range steps = array_for(operands[0], step, domain).range(step.axis);
    extent[step.groups->axis->name] = step.groups->reached_by(steps);
  }
  const Expr result = as_quantity(view(field, grid, extent, node.main_field), node.quantity);
  co_return result;
}

/// Confines `made`, the replacement for `node`, to the groups that its operands turned out to have
/// once they were resolved.
Expr confined_like(const Expr& made, const Node& node, const std::vector<Expr>& operands) {
  Scope found;
  for (std::size_t n = 0; n < operands.size(); ++n) {
    for (const auto& [axis, range] : operands[n]->extent) {
      if (!node.operands[n]->extent.contains(axis) && !made->extent.contains(axis) &&
          made->grid.position(axis))
        found[axis] = range;
    }
  }
  if (found.empty() || made->kind != Node::Kind::view) return made;
  Node own = *made;
  for (const auto& [axis, range] : found) own.key.add(axis, range.begin, range.count);
  own.extent.merge(found);
  return finish(std::move(own));
}

}  // namespace

Task<Expr> resolve(Session& session, Expr expr, Domain domain) {
  if (!expr) co_return expr;
  check_kept(expr->extent, domain.cuts);
  Replacements done;
  for (const Node* node : post_order(expr, [](const Node& own) { return own.has_deferred; })) {
    const std::vector<Expr> operands = done.operands_of(*node);
    if (node->deferred) {
      const Expr lowered = co_await lower(session, *node, operands, domain);
      done.set(*node, confined_like(lowered, *node, operands));
    } else {
      done.set(*node, confined_like(with_operands(*node, operands), *node, operands));
    }
  }
  Expr resolved = done.of(expr);
  // The numbers that stand for reductions have lost their units.
  if (expr->has_deferred && !expr->quantity && units_of(resolved) != units_of(expr))
    resolved = with_units(resolved, units_of(expr), is_difference(expr));
  co_return resolved;
}

Task<double> fetch_number(Session& session, Expr expr) {
  if (is_constant(expr)) co_return expr->number;
  const Cells one;
  const std::vector<double> values = co_await fetch_values(session, one, expr);
  co_return values[0];
}

Task<std::vector<double>> fetch_values(Session& session, Cells cells, Expr expr) {
  if (cell_count(cells.box) == 0) co_return std::vector<double>();
  const Request request = Request::values(cells, expr);
  const auto pending = session.ask(request);
  const Result result = co_await pending;
  const Buffer& buffer = *result.buffer;
  co_return *session.memo<std::vector<double>>(
      Digest::of("on host", buffer.id()), buffer.size() * sizeof(double), [&] {
        return with_type(expr->precision, [&]<class T>(T) {
          const std::vector<T> values = buffer.to_vector<T>();
          return std::vector<double>(values.begin(), values.end());
        });
      });
}

}  // namespace sounder
