#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/data/units.h"
#include "core/lang/arithmetic.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"
#include "core/lang/groups.h"
#include "core/lang/land.h"
#include "core/lang/true_weight.h"
#include "core/lang/units_of.h"

namespace sounder::lang {
namespace {

Deferred reducing(Deferred::Kind kind, const Active& active, const std::vector<std::string>& axes) {
  if (axes.empty()) return {.kind = kind, .on_surface = active.on_surface};
  return {.kind = kind, .axis = axes[0], .more_axes = {axes.begin() + 1, axes.end()}};
}

/// Reduces over the axes and the groups that a call names.
class Reducer {
 public:
  /// `usual` are the axes for a call that names none.
  Reducer(const Arguments& a, const Expr& value, std::vector<std::string> usual = {})
      : active_(a.active) {
    const Expr array = a.active.spread(value);
    axes_ = a.along.empty() && a.by.empty() ? std::move(usual) : a.axes_of(array);
    if (a.by.empty()) return;
    const AxisPtr time = array->grid.find(Role::time);
    if (time && a.by != "depth") {
      groups_ = groups_of(time, a.by, a.data);
      std::erase(axes_, time->name);
      axes_.insert(axes_.begin(), time->name);
      return;
    }
    members_ = group_membership(array, a.by, a.data);
    if (!axes_.empty()) return;
    for (const AxisPtr& axis : array->grid.axes) axes_.push_back(axis->name);
  }

  const std::vector<std::string>& axes() const { return axes_; }
  /// Whether it groups points, which have no sizes.
  bool groups_points() const { return members_ != nullptr; }

  Expr statistic(Statistic statistic, const Expr& value, const Expr& weight = nullptr) const {
    Deferred own = step(Deferred::Kind::statistic);
    own.statistic = statistic;
    return weight ? defer(own, {array(value), weight}) : defer(own, {array(value)});
  }
  Expr quantile(const Expr& value, const Expr& share) const {
    return defer(step(Deferred::Kind::quantile), {array(value), share});
  }
  /// Like `statistic`, but each cell gets the result of the group that it belongs to.
  Expr at_cells(Statistic statistic, const Expr& value) const {
    Expr reduced = this->statistic(statistic, value);
    if (groups_) return defer({.kind = Deferred::Kind::ungroup, .groups = groups_}, {reduced});
    if (!members_) return reduced;
    return defer({Deferred::Kind::statistic, members_->grid.axes[0]->name, Statistic::max},
                 {only_where(members_, reduced)});
  }

 private:
  Deferred step(Deferred::Kind kind) const {
    Deferred own = reducing(kind, active_, axes_);
    own.groups = groups_;
    return own;
  }
  Expr array(const Expr& value) const { return only_where(members_, active_.masked(value)); }

  const Active& active_;
  std::vector<std::string> axes_;
  std::shared_ptr<const Groups> groups_;
  Expr members_;
};

template <Statistic statistic>
Value reduced(const Arguments& a) {
  return Reducer(a, a[0]).statistic(statistic, a[0]);
}

template <Statistic statistic, Op op>
Value extreme(const Arguments& a) {
  if (a.values.size() == 1) return reduced<statistic>(a);
  if (!a.along.empty() || !a.by.empty())
    throw UsageError(fmt::format("{} of two values takes no axis", a.function));
  return operation(op, {a[0], in_units_of(a[1], a[0])});
}

template <Statistic statistic>
Value extreme_index(const Arguments& a) {
  const Reducer reducer(a, a[0]);
  if (a.active.on_surface && reducer.axes().empty()) {
    throw UsageError(fmt::format("{} has no meaning on a surface", a.function));
  }
  const Expr array = a.active.spread(a[0]);
  Expr index = reducer.axes().empty() ? defer({Deferred::Kind::index}, {array}) : nullptr;
  for (const AxisPtr& axis : array->grid.axes) {
    if (std::ranges::count(reducer.axes(), axis->name) == 0) continue;
    const Expr own = load(index_field(axis));
    index = index ? index * static_cast<double>(axis->size) + own : own;
  }
  const Expr is_extreme = is_equal(a[0], reducer.at_cells(statistic, a[0]));
  return reducer.statistic(Statistic::min, only_where(is_extreme, index));
}

Value quantile(const Arguments& a) {
  const Expr& share = a.single(1, "the share");
  if (is_constant(share) && !(share->number >= 0 && share->number <= 1)) {
    throw UsageError("the share of a quantile lies from 0 to 1");
  }
  const Reducer reducer(a, a[0]);
  const std::optional<Directions> compass = Directions::of(a[0]);
  if (!compass) return reducer.quantile(a[0], share);
  // Directions are ranked from the side that is opposite to their mean.
  const Expr apart = compass->shortest(a[0] - reducer.at_cells(Statistic::mean, a[0]));
  return compass->wrapped(reducer.statistic(Statistic::mean, a[0]) +
                          reducer.quantile(apart, share));
}

Value norm(const Arguments& a) {
  const Reducer reducer(a, a[0]);
  const Expr low = reducer.at_cells(Statistic::min, a[0]);
  const Expr span = reducer.at_cells(Statistic::max, a[0]) - low;
  return (a[0] - low) / choose(span, span, constant(1));
}

Value anomaly(const Arguments& a) {
  const AxisPtr time = a.active.spread(a[0])->grid.find(Role::time);
  if (!time && a.along.empty() && a.by.empty())
    throw UsageError("anomaly needs a time axis, or along: with another");
  const Reducer reducer(a, a[0], {time ? time->name : ""});
  const Expr apart = a[0] - reducer.at_cells(Statistic::mean, a[0]);
  const std::optional<Directions> compass = Directions::of(a[0]);
  return compass ? with_units(compass->shortest(apart), units_of(a[0])) : apart;
}

template <Weighing use>
Value weighted(const Arguments& a) {
  if (a.active.on_surface)
    throw UsageError(fmt::format("{} has no meaning on a surface", a.function));
  Expr array = a.active.spread(a[0]);
  if (!a.active.shape) array = without_land(array, a.data);
  array = with_geometry(array, a.data);
  const Reducer reducer(a, array, axes_in_space(array));
  if (reducer.axes().empty()) {
    throw UsageError(
        fmt::format("{0} reduces space, and there is no such axis in {1}; name one, as "
                    "in {0}(f, along: time)",
                    a.function, array->grid.describe()));
  }
  if (use == Weighing::average && reducer.groups_points())
    return reducer.statistic(Statistic::mean, array);
  const TrueWeight size = true_weight(array, reducer.axes(), use);
  if (use == Weighing::average) return reducer.statistic(Statistic::mean, array, size.weight);
  const bool is_number = is_constant(a[0]) ? a[0]->number == 1
                                           : a[0]->precision_rank == Node::PrecisionRank::condition;
  return with_units(reducer.statistic(Statistic::sum, array, size.weight),
                    unit_product(is_number ? "1" : units_of(a[0]), size.units),
                    is_difference(a[0]));
}

constexpr auto kReductions = std::to_array<Builtin>({
    {"anomaly", "f[, along: x, by: month]", "f less its mean over time, or its group's", anomaly},
    {"average", "f[, along: x, by: month]", "The mean over space, weighted by the cells' sizes",
     weighted<Weighing::average>},
    {"count", "f[, along: x, by: month]", "How many cells aren't missing",
     reduced<Statistic::count>},
    {"integral", "f[, along: x, by: month]", "The sum over space, times the cells' sizes",
     weighted<Weighing::integral>},
    {"max", "f[, other, along: x, by: month]", "The greatest value; or the greater of two",
     extreme<Statistic::max, Op::max>},
    {"maxindex", "f[, along: x, by: month]", "The first index of the greatest value",
     extreme_index<Statistic::max>},
    {"mean", "f[, along: x, by: month]", "The mean", reduced<Statistic::mean>},
    {"min", "f[, other, along: x, by: month]", "The least value; or the lesser of two",
     extreme<Statistic::min, Op::min>},
    {"minindex", "f[, along: x, by: month]", "The first index of the least value",
     extreme_index<Statistic::min>},
    {"norm", "f[, along: x, by: month]", "From 0 at the least value to 1 at the greatest", norm},
    {"quantile", "f, q[, along: x, by: month]", "The value that a share q of the cells lie below",
     quantile},
    {"std", "f[, along: x, by: month]", "The standard deviation", reduced<Statistic::deviation>},
    {"sum", "f[, along: x, by: month]", "The sum", reduced<Statistic::sum>},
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
