#include <fmt/core.h>

#include "core/base/error.h"
#include "core/lang/arithmetic.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"

namespace sounder::lang {
namespace {

std::vector<std::string> axes_for(const Arguments& a) { return a.axes_of(a.active.spread(a[0])); }

Deferred reducing(Deferred::Kind kind, const Active& active, const std::vector<std::string>& axes) {
  if (axes.empty()) return {.kind = kind, .on_surface = active.on_surface};
  return {.kind = kind, .axis = axes[0], .more_axes = {axes.begin() + 1, axes.end()}};
}

template <Statistic statistic>
Expr over_active(const Arguments& a, const Expr& value) {
  return reduction(statistic, value, a.active, axes_for(a));
}

template <Statistic statistic>
Value reduced(const Arguments& a) {
  return over_active<statistic>(a, a[0]);
}

template <Statistic statistic, Op op>
Value extreme(const Arguments& a) {
  if (a.values.size() == 1) return reduced<statistic>(a);
  if (!a.along.empty()) throw UsageError(fmt::format("{} of two values takes no axis", a.function));
  return operation(op, {a[0], a[1]});
}

template <Statistic statistic>
Value extreme_index(const Arguments& a) {
  const std::vector<std::string> axes = axes_for(a);
  if (a.active.on_surface && axes.empty()) {
    throw UsageError(fmt::format("{} has no meaning on a surface", a.function));
  }
  const Expr array = a.active.spread(a[0]);
  Expr index = axes.empty() ? defer({Deferred::Kind::index}, {array}) : nullptr;
  for (const std::string& name : axes) {
    const AxisPtr& axis = array->grid.axes[*array->grid.position(name)];
    const Expr own = load(index_field(axis));
    index = index ? index * static_cast<double>(axis->size) + own : own;
  }
  const Expr is_extreme = is_equal(a[0], over_active<statistic>(a, a[0]));
  return over_active<Statistic::min>(a, only_where(is_extreme, index));
}

Value quantile(const Arguments& a) {
  const Expr& share = a.single(1, "the share");
  if (is_constant(share) && !(share->number >= 0 && share->number <= 1)) {
    throw UsageError("the share of a quantile lies from 0 to 1");
  }
  const auto of = [&](const Expr& value) {
    return defer(reducing(Deferred::Kind::quantile, a.active, axes_for(a)),
                 {a.active.masked(value), share});
  };
  const std::optional<Directions> compass = Directions::of(a[0]);
  if (!compass) return of(a[0]);
  // Directions are ranked from the side that is opposite to their mean.
  const Expr mean = over_active<Statistic::mean>(a, a[0]);
  return compass->wrapped(mean + of(compass->shortest(a[0] - mean)));
}

Value norm(const Arguments& a) {
  const Expr low = over_active<Statistic::min>(a, a[0]);
  const Expr span = over_active<Statistic::max>(a, a[0]) - low;
  return (a[0] - low) / choose(span, span, constant(1));
}

constexpr auto kReductions = std::to_array<Builtin>({
    {"count", "f[, along: x]", "How many cells aren't missing", reduced<Statistic::count>},
    {"max", "f[, other, along: x]", "The greatest value; or the greater of two",
     extreme<Statistic::max, Op::max>},
    {"maxindex", "f[, along: x]", "The first index of the greatest value",
     extreme_index<Statistic::max>},
    {"mean", "f[, along: x]", "The mean", reduced<Statistic::mean>},
    {"min", "f[, other, along: x]", "The least value; or the lesser of two",
     extreme<Statistic::min, Op::min>},
    {"minindex", "f[, along: x]", "The first index of the least value",
     extreme_index<Statistic::min>},
    {"norm", "f[, along: x]", "From 0 at the least value to 1 at the greatest", norm},
    {"quantile", "f, q[, along: x]", "The value that a share q of the cells lie below", quantile},
    {"std", "f[, along: x]", "The standard deviation", reduced<Statistic::deviation>},
    {"sum", "f[, along: x]", "The sum", reduced<Statistic::sum>},
});

}  // namespace

Expr reduction(Statistic statistic, const Expr& value, const Active& active,
               const std::vector<std::string>& axes) {
  Deferred step = reducing(Deferred::Kind::statistic, active, axes);
  step.statistic = statistic;
  return defer(std::move(step), {active.masked(value)});
}

std::span<const Builtin> reduction_builtins() { return kReductions; }

}  // namespace sounder::lang
