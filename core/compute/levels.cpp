#include "core/compute/levels.h"

#include <algorithm>
#include <cmath>

#include "core/compute/computed_field.h"
#include "core/data/memory_field.h"
#include "core/data/units.h"
#include "core/lang/staggered.h"

namespace sounder {
namespace {

constexpr Index kLevelPieceCells = Index{1} << 22;

/// Two vertical axes, and for each level of `to` the index of that level on `from`, or -1.
struct LevelMap {
  AxisPtr from;
  AxisPtr to;
  std::vector<Index> sources;
};

/// Nothing unless each grid has a vertical axis that the other lacks, and the two share a level.
std::optional<LevelMap> map_levels(const Grid& from_grid, const Grid& to_grid) {
  LevelMap map{from_grid.find(Role::z), to_grid.find(Role::z)};
  if (!map.from || !map.to || to_grid.position(map.from->name) ||
      from_grid.position(map.to->name)) {
    return std::nullopt;
  }
  const Axis& from = *map.from;
  const Axis& to = *map.to;
  if (from.values.empty() || to.values.empty()) return std::nullopt;
  const double factor = from.units == to.units ? 1
                                               : in_metres(to.units).value_or(NAN) /
                                                     in_metres(from.units).value_or(NAN);
  for (const double value : to.values) {
    constexpr double kTolerance = 1e-6;  // one axis may be stored in single precision
    const double level = value * factor;
    const auto same = std::find_if(from.values.begin(), from.values.end(), [&](double own) {
      return std::abs(own - level) <= kTolerance * std::abs(level);
    });
    map.sources.push_back(same == from.values.end() ? -1 : same - from.values.begin());
  }
  if (std::ranges::max(map.sources) < 0) return std::nullopt;
  return map;
}

Grid moved_grid(Grid grid, const LevelMap& map) {
  grid.axes[grid.position(map.from->name).value()] = map.to;
  return grid;
}

template <class T>
Task<BufferPtr> copy_levels(Session& session, Expr expr, LevelMap map, Box box) {
  const std::size_t z = expr->grid.position(map.from->name).value();
  const auto result = session.backend().allocate(element_of(expr->precision), cell_count(box));
  Index done = 0;
  for (const Box& piece : split_box(box, kLevelPieceCells)) {
    const Index levels = piece[z].count;
    const Index inner = cell_count({piece.begin() + static_cast<Index>(z) + 1, piece.end()});
    std::vector<T> values(cell_count(piece), kernel::missing<T>());
    for (Index k = 0; k < levels; ++k) {
      Box source = piece;
      source[z] = {map.sources[piece[z].begin + k], 1};
      if (source[z].begin < 0) continue;
      const BufferPtr level = co_await values_of(session, expr, expr->grid, source);
      const std::vector<T> cells = level->to_vector<T>();
      for (Index outer = 0; outer * inner < level->size(); ++outer) {
        std::copy_n(&cells[outer * inner], inner, &values[(outer * levels + k) * inner]);
      }
    }
    const Grid line{{std::make_shared<Axis>(Axis{"cell", cell_count(piece)})}};
    session.backend().load(*memory_field({"", line}, std::move(values)), line.whole(), *result,
                           done);
    done += cell_count(piece);
  }
  co_return result;
}

Expr moved_field(const Expr& expr, const LevelMap& map) {
  FieldInfo info = expr->field ? expr->field->info() : FieldInfo{"an expression"};
  if (expr->main_field) info.geometry = expr->main_field->info().geometry;
  info.grid = moved_grid(expr->grid, map);
  info.precision = expr->precision;
  info.geometry = geometry_on(info);
  Digest identity = Digest::of("levels", expr->key, map.to->name);
  for (const Index source : map.sources) identity.add(source);
  return load(computed_field(std::move(info), identity, {}, [expr, map](Session& session, Box box) {
    return with_type(expr->precision,
                     [&]<class T>(T) { return copy_levels<T>(session, expr, map, box); });
  }));
}

/// Moves each field in the expression, and not its result, so that the moved fields stay cached
/// while a brush changes.
Expr moved(const Expr& expr, const LevelMap& map, std::map<const Node*, Expr>& known) {
  if (!expr->grid.position(map.from->name)) return expr;
  Expr& result = known[expr.get()];
  if (result) return result;
  using Kind = Node::Kind;
  if (expr->kind == Kind::operation || expr->kind == Kind::lasso || expr->kind == Kind::lookup) {
    std::vector<Expr> operands = expr->operands;
    for (Expr& operand : operands) operand = moved(operand, map, known);
    result = with_operands(*expr, std::move(operands));
  } else {
    result = expr->has_deferred ? expr : moved_field(expr, map);
  }
  return result;
}

Range kept_levels(const Expr& expr, const Axis& axis, const Scope& scope) {
  return cells_of({expr}, scope).box[expr->grid.position(axis.name).value()];
}

}  // namespace

Expr on_levels_of(const Expr& expr, const Grid& grid) {
  const std::optional<LevelMap> map = expr ? map_levels(expr->grid, grid) : std::nullopt;
  std::map<const Node*, Expr> known;
  return map ? moved(expr, *map, known) : expr;
}

void unite_levels(Expr& a, Expr& b) {
  meet(a, b);
  const std::optional<LevelMap> map = map_levels(a->grid, b->grid);
  if (!map) return;
  const bool deeper = map->from->size > map->to->size;
  (deeper ? b : a) = deeper ? on_levels_of(b, a->grid) : on_levels_of(a, b->grid);
}

void share_levels(Expr& a, Expr& b, const Scope& scope) {
  meet(a, b);
  const std::optional<LevelMap> map = map_levels(a->grid, b->grid);
  if (!map) return;
  // The shorter axis stays, whichever is named first.
  if (std::tie(map->from->size, map->from->name) < std::tie(map->to->size, map->to->name)) {
    share_levels(b, a, scope);
    return;
  }
  const Range sources = kept_levels(a, *map->from, scope);
  const Range targets = kept_levels(b, *map->to, scope);
  std::vector<Index> shared;
  for (Index k = targets.begin; k < targets.end(); ++k) {
    if (sources.holds({map->sources[k], 1})) shared.push_back(k);
  }
  if (shared.empty()) return;
  Scope extent = a->extent;
  extent.erase(map->from->name);
  extent[map->to->name] = {shared.front(), shared.back() + 1 - shared.front()};
  const Expr values = on_levels_of(a, b->grid);
  if (values->grid.position(map->from->name)) return;
  const bool whole = extent.size() == 1 && extent.begin()->second.count == map->to->size;
  a = whole ? values : view(values, values->grid, extent);
}

}  // namespace sounder
