// The slope, at each cell, of the parabola through it and two neighbours.

#include "core/compute/arrays/neighbours.h"
#include "core/geo/vertical.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

/// Differences along the grid's own lines.
class Slope {
 public:
  Slope(const Array& array, const std::string& axis) : cells_(array, axis) {
    const Expr a = stored(cells_.offset(0));
    const Expr b = stored(cells_.offset(1));
    // The weights count as plain numbers, so that the result keeps the field's precision.
    const auto weight = [](const Expr& value) {
      return retyped(stored(value), Precision::f64, Node::PrecisionRank::number);
    };
    of_first_ = weight(b / (a * (b - a)));
    of_second_ = weight(a / (b * (a - b)));
    const Expr index = load(index_field(cells_.axis()));
    const Expr has_one = unary(Op::is_missing, cells_.at(index, 1));
    const Expr is_end = operation(Op::logical_or, {has_one, is_less(constant(0), a * b)});
    of_first_alone_ = weight(only_where(is_end, constant(1) / a));
  }

  const Neighbours& cells() const { return cells_; }

  Expr of(const Expr& values) const {
    const std::optional<Directions> compass = Directions::of(values);
    const auto change = [&](int side) {
      const Expr own = cells_.at(values, side) - values;
      return compass ? compass->shortest(own) : own;
    };
    const Expr first = change(0);
    const Expr parabola = first * of_first_ + change(1) * of_second_;
    return choose(unary(Op::is_missing, parabola), first * of_first_alone_, parabola);
  }

 private:
  Neighbours cells_;
  Expr of_first_;
  Expr of_second_;
  /// For an end with only one neighbour that has a value. Missing elsewhere.
  Expr of_first_alone_;
};

/// The derivative at constant depth if the axis is x or y, and the plain derivative otherwise.
Expr level_derivative(const Array& array, const Slope& slope) {
  Expr along = slope.of(array.values);
  const Vertical vertical(info_of(array));
  const AxisPtr& z = vertical.axis();
  if (slope.cells().axis()->role > Role::y || !z || z->size < 2 || !vertical.follows_terrain())
    return along;
  // A single level that is kept still slopes through the water between its neighbours.
  Array column = array;
  if (array.range(z->name).count < 2) column.cells.box[array.position(z->name)] = {0, z->size};
  const Expr tilt = retyped(slope.of(position_on(array, vertical.depth())), Precision::f64,
                            Node::PrecisionRank::number);
  const Expr level =
      retyped(unary(Op::logical_not, tilt), Precision::f32, Node::PrecisionRank::condition);
  return choose(level, along, along - Slope(column, z->name).of(array.values) * tilt);
}

/// If `field` was taken at `index` of `axis`, the field that still has that axis; else `field`.
FieldPtr unpinned(const FieldPtr& field, const Axis& axis, Index index) {
  const Pin* pin = field->pin();
  if (pin == nullptr) return field;
  const std::string& name = pin->parent->grid().axes[pin->dimension]->name;
  if (name == axis.name) return pin->index == index ? pin->parent : field;
  const FieldPtr parent = unpinned(pin->parent, axis, index);
  return parent == pin->parent ? field
                               : pinned_field(parent, *parent->grid().position(name), pin->index);
}

/// Applies `derive` to the array. A single row has no position on the Earth, and a single
/// terrain-following level has no neighbours, so in those cases `derive` is applied to the whole
/// field that the array was taken from.
Expr derive_on_whole_field(const Array& array, const std::function<Expr(const Array&)>& derive) {
  const FieldPtr& like = array.values->main_field;
  for (const Pin* pin = like ? like->pin() : nullptr; pin != nullptr; pin = pin->parent->pin()) {
    const Axis& axis = *pin->parent->grid().axes[pin->dimension];
    const bool matters = axis.role < Role::z ||
                         (axis.role == Role::z && Vertical(pin->parent->info()).follows_terrain());
    if (!matters || array.cells.grid.position(axis.name)) continue;
    const Expr values = rewrite(
        array.values, [](const Node& node) { return node.grid.rank() > 0; },
        [&](const Node& node, std::vector<Expr> operands) {
          return node.kind == Node::Kind::field ? load(unpinned(node.field, axis, pin->index))
                                                : with_operands(node, std::move(operands));
        });
    const FieldPtr whole = unpinned(like, axis, pin->index);
    const Grid grid = common_grid({load(whole), values});
    const Expr result = derive_on_whole_field(array.with(view(values, grid, {}, whole)), derive);
    return pinned(result, axis.name, pin->index);
  }
  return derive(array);
}

}  // namespace

Expr derivative_along(const Array& array, const std::string& axis) {
  return derive_on_whole_field(
      array, [&](const Array& own) { return level_derivative(own, Slope(own, axis)); });
}

Expr gradient_length(const Array& array, const std::vector<std::string>& axes) {
  return derive_on_whole_field(array, [&](const Array& own) {
    std::vector<Slope> slopes;
    std::vector<Expr> parts;
    for (const std::string& axis : axes)
      parts.push_back(level_derivative(own, slopes.emplace_back(own, axis)));
    if (slopes.size() > 1 && slopes[1].cells().is_curved()) {
      // The grid's lines needn't cross at right angles, so the slope along y is replaced by the
      // slope at right angles to x.
      Expr dot = constant(0);
      for (const Expr& place : slopes[0].cells().places())
        dot = dot + slopes[0].of(place) * slopes[1].of(place);
      const Expr cosine = retyped(stored(dot), Precision::f64, Node::PrecisionRank::number);
      parts[1] = (parts[1] - parts[0] * cosine) / unary(Op::sqrt, 1 - cosine * cosine);
    }
    Expr squares = constant(0);
    for (const Expr& part : parts) squares = squares + part * part;
    return unary(Op::sqrt, squares);
  });
}

}  // namespace sounder
