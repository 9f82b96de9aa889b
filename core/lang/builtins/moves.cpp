#include <fmt/core.h>

#include "core/base/error.h"
#include "core/lang/arithmetic.h"
#include "core/lang/builtins/builtin.h"
#include "core/lang/deferred.h"
#include "core/lang/on_mesh.h"

namespace sounder::lang {
namespace {

/// Returns the active cells for a step that depends on their order. Throws on a surface, whose
/// vertices have no order.
const Active& in_order(const Arguments& a) {
  if (a.active.on_surface && a.along.empty()) {
    throw UsageError(fmt::format("{} has no meaning on a surface", a.function));
  }
  return a.active;
}

/// The first argument with its neighbours, which are read whether they are active or not.
Expr with_neighbours(const Arguments& a) {
  const std::optional<Shape>& shape = a.active.shape;
  return shape ? Shape{shape->grid, {}, shape->like}.spread(a[0]) : a[0];
}

AxisPtr axis_at(const Arguments& a, const Expr& array, std::size_t position) {
  if (AxisPtr axis = axis_by_position(array->grid, position)) return axis;
  if (position < 2) require_rows(array, a.function);
  throw UsageError(fmt::format("{} needs a{} {} axis, and there is none in {}", a.function,
                               position == 0 ? "n" : "", "xyz"[position],
                               array -> grid.describe()));
}

Value scan(const Arguments& a) {
  const Expr array = in_order(a).masked(a[0]);
  return defer({Deferred::Kind::scan, a.axis_of(array)}, {array});
}

Value sort(const Arguments& a) {
  const Expr array = in_order(a).masked(a[0]);
  const Expr& condition = a.active.condition;
  return defer({Deferred::Kind::sort, a.axis_of(array)},
               {array, condition ? condition : constant(1)});
}

Value index(const Arguments& a) {
  in_order(a);
  return defer({Deferred::Kind::index}, {a.implied_shape().spread(constant(0))});
}

Value gather(const Arguments& a) {
  Scope extent = a.active.spread(constant(0))->extent;
  std::erase_if(extent, [&](const auto& entry) { return !a[0]->grid.position(entry.first); });
  return defer({Deferred::Kind::gather}, {Shape{a[0]->grid, extent}.spread(a[0]), a[1]});
}

Value scatter(const Arguments& a) {
  return defer({Deferred::Kind::scatter}, {in_order(a).spread(a[0]), a.active.masked(a[1])});
}

Value merge(const Arguments& a) {
  const Expr both_on = in_order(a).spread(a[0] + a[1]);
  Axis pair{"pair", 2};
  while (both_on->grid.position(pair.name) || a.data.find(pair.name)) pair.name += '_';
  Grid grid = both_on->grid;
  grid.axes.push_back(std::make_shared<Axis>(std::move(pair)));
  const Expr second = view(load(index_field(grid.axes.back())), grid, both_on->extent);
  return view(choose(second, a[1], a[0]), grid, both_on->extent, both_on->main_field);
}

template <bool wraps>
Value shift(const Arguments& a) {
  constexpr std::size_t kFirstDistance = wraps ? 1 : 2;
  Expr array = with_neighbours(a);
  for (std::size_t i = kFirstDistance; i < a.values.size(); ++i) {
    std::vector<Expr> operands{array, a.single(i, "the distance")};
    if (is_constant(a[i]) && a[i]->number == 0) continue;
    if (!wraps) operands.push_back(a.single(1, "the edge"));
    array = defer({Deferred::Kind::shift, axis_at(a, array, i - kFirstDistance)->name},
                  std::move(operands));
  }
  return array;
}

template <std::size_t position>
Value derivative(const Arguments& a) {
  const Expr array = with_neighbours(a);
  if (position < 2 && lies_on_mesh(array))
    return mesh_derivative(array, static_cast<Role>(position));
  return defer({Deferred::Kind::derivative, axis_at(a, array, position)->name}, {array});
}

Value gradient_magnitude(const Arguments& a) {
  const Expr array = with_neighbours(a);
  if (lies_on_mesh(array)) return mesh_gradient(array);
  std::vector<std::string> axes;
  for (const Role role : {Role::x, Role::y, Role::z}) {
    const AxisPtr axis = array->grid.find(role);
    if (axis && axis->size > 1) axes.push_back(axis->name);
  }
  if (axes.empty()) throw UsageError("gradmag needs an x, y or z axis");
  return defer({.kind = Deferred::Kind::gradient,
                .axis = axes[0],
                .more_axes = {axes.begin() + 1, axes.end()}},
               {array});
}

constexpr auto kMoves = std::to_array<Builtin>({
    {"cshift", "f, dx[, dy, dz]", "f at i + dx, round the ends", shift<true>},
    {"ddx", "f", "The derivative along x", derivative<0>},
    {"ddy", "f", "The derivative along y", derivative<1>},
    {"ddz", "f", "The derivative along z", derivative<2>},
    {"eoshift", "f, edge, dx[, dy, dz]", "f at i + dx, and edge beyond the ends", shift<false>},
    {"gather", "f, at", "f at flat indices", gather},
    {"gradmag", "f", "The length of the gradient", gradient_magnitude},
    {"index", "", "Each cell's flat index", index},
    {"merge", "a, b", "Two fields interleaved into pairs", merge},
    {"scan", "f[, along: x]", "Running sums", scan},
    {"scatter", "f, at", "f sent to flat indices", scatter},
    {"sort", "f[, along: x]", "In ascending order, missing cells last", sort},
});

}  // namespace

std::span<const Builtin> moving_builtins() { return kMoves; }

}  // namespace sounder::lang
