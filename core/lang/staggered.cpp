#include "core/lang/staggered.h"

#include <algorithm>

#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/io/fields.h"
#include "core/lang/nested.h"
#include "core/lang/node.h"
#include "core/lang/regridding.h"
#include "core/lang/units_of.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

using Moves = std::vector<FacesToCentres>;

/// A field that stands for a move to the centres. Its values can be computed only by a request, and
/// only if the move's operands are resolved.
struct CentredField final : Field {
  CentredField(FieldInfo info, Expr own, bool is_estimate)
      : Field(std::move(info), Digest::of("centred", own->key, is_estimate).word()),
        step(std::move(own)),
        has_estimated_geometry(is_estimate) {}

  void read(const Box& /*box*/, void* /*out*/) const override {
    throw std::logic_error("a centred field was read outside a request");
  }
  bool is_computed() const override { return true; }

  Expr step;
  bool has_estimated_geometry;
};

Stagger stagger_of(const Node& node) {
  return node.main_field ? node.main_field->info().geometry.stagger : Stagger{};
}

bool has_positions(const Node& node) {
  return node.main_field && is_geographic(node.main_field->info());
}

/// What comes before the dot in the name of another data set's axis.
std::string_view data_set_of(const Axis& axis) {
  return std::string_view(axis.name).substr(0, axis.name.find('.') + 1);
}

bool is_element_wise(const Node& node) {
  return node.kind == Node::Kind::operation || node.kind == Node::Kind::lasso ||
         node.kind == Node::Kind::lookup;
}

/// One field, or one step's result, at the centres. `water` may be null.
Expr centred_part(const Expr& part, Moves moves, const Node& partner, const Expr& water) {
  std::erase_if(moves, [&](const FacesToCentres& move) {
    const auto n = static_cast<std::size_t>(move.faces->role);
    return !part->grid.position(move.faces->name) ||
           (move.faces->name == move.centres->name && stagger_of(*part).at(n) != move.side);
  });
  if (moves.empty()) return part;
  Regridding step{.kind = Regridding::Kind::centre, .extent = part->extent, .moves = moves};
  FieldInfo info = describe(*part);
  info.units = units_of(part);
  info.geometry = geometry_on(info);
  for (const FacesToCentres& move : moves) {
    info = centred_info(std::move(info), move);
    const auto n = static_cast<std::size_t>(move.faces->role);
    if (move.side == 0) info.geometry.stagger.at(n) = stagger_of(partner).at(n);
    step.extent.erase(move.faces->name);
    step.key.add(move.faces->name, move.centres->name, move.side);
  }
  const bool is_estimate = !borrow_geometry(info, describe(partner));
  step.grid = info.grid;
  std::vector<Expr> operands{part};
  if (water && is_flow(part) && water->grid.rank() == info.grid.rank() && water->extent.empty() &&
      io::lies_within(info.grid, water->grid))
    operands.push_back(water);
  const bool resolved = !part->has_deferred && !operands.back()->has_deferred;
  const Expr own = defer(step, operands);
  const FieldPtr field = std::make_shared<CentredField>(std::move(info), own, is_estimate);
  return as_quantity(view(resolved ? load(field) : own, step.grid, step.extent, field),
                     part->quantity);
}

Expr centred_whole(const Expr& expr, const Moves& moves, const Node& partner, const Expr& water) {
  if (moves.empty()) return expr;
  if (!is_element_wise(*expr)) return centred_part(expr, moves, partner, water);
  return rewrite(expr, is_element_wise, [&](const Node& node, std::vector<Expr> operands) {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (!is_element_wise(*node.operands[i]))
        operands[i] = centred_part(operands[i], moves, partner, water);
    }
    return with_operands(node, std::move(operands));
  });
}

/// The first velocity in `expr`, at the centres; or null. It tells that a channel one cell wide
/// holds water, though both faces across it are walls.
Expr water_in(const Expr& expr, const Moves& moves, const Node& partner) {
  if (moves.empty()) return nullptr;
  if (!is_element_wise(*expr))
    return is_flow(expr) ? centred_part(expr, moves, partner, nullptr) : nullptr;
  for (const Node* node : post_order(expr, is_element_wise)) {
    for (const Expr& part : node->operands) {
      if (!is_element_wise(*part) && is_flow(part))
        return centred_part(part, moves, partner, nullptr);
    }
  }
  return nullptr;
}

}  // namespace

std::array<Moves, 2> moves_to_meet(const Node& a, const Node& b) {
  const std::array sides{stagger_of(a), stagger_of(b)};
  if (sides[0] == Stagger{} && sides[1] == Stagger{}) return {};
  // On a B grid the corners share the centres' axes.
  const auto is_corner = [](const Stagger& own) { return own[0] != 0 && own[1] != 0; };
  const bool b_grid =
      is_corner(sides[0]) != is_corner(sides[1]) && has_positions(a) && has_positions(b);
  std::array<Moves, 2> moves;
  std::vector<std::string_view> data_sets;
  for (const Role role : {Role::x, Role::y, Role::z}) {
    const std::array axes{a.grid.find(role), b.grid.find(role)};
    if (!axes[0] || !axes[1]) continue;
    const auto n = static_cast<std::size_t>(role);
    const std::size_t staggered = sides[0][n] != 0 ? 0 : 1;
    const bool one_is = (sides[0][n] != 0) != (sides[1][n] != 0);
    if (axes[0]->name == axes[1]->name && !(b_grid && one_is && role != Role::z)) continue;
    if (role != Role::z && sides[0][n] != 0 && sides[0][n] == sides[1][n]) {
      // A model's metrics for its faces may lie on the centres' axis: x beside x_u.
      const std::size_t plain = axes[0]->name.size() < axes[1]->name.size() ? 0 : 1;
      if (axes[0]->size != axes[1]->size ||
          !axes[1 - plain]->name.starts_with(axes[plain]->name + '_'))
        return {};
      moves[plain].push_back({axes[plain], axes[1 - plain], 0});
    } else if (one_is && std::abs(axes[0]->size - axes[1]->size) <= 1) {
      moves[staggered].push_back({axes[staggered], axes[1 - staggered], sides[staggered][n]});
      if (role != Role::z) data_sets.push_back(data_set_of(*axes[1 - staggered]));
    } else if (role != Role::z) {
      return {};
    }
  }
  if (data_sets.size() == 2 && data_sets[0] != data_sets[1]) return {};
  return moves;
}

void meet(Expr& a, Expr& b) {
  if (a->grid.find(Role::x) && b->grid.find(Role::x) && !join(a->grid, b->grid)) {
    a = on_nested_pixels(a, describe(*b), false);
    b = on_nested_pixels(b, describe(*a), false);
  }
  const auto [of_a, of_b] = moves_to_meet(*a, *b);
  if (of_a.empty() && of_b.empty()) return;
  Expr moved = centred_whole(a, of_a, *b, water_in(b, of_b, *a));
  b = centred_whole(b, of_b, *a, water_in(a, of_a, *b));
  a = std::move(moved);
}

Expr on_model_cells(const Expr& expr, const FieldInfo& cells) {
  if (!expr || join(expr->grid, cells.grid)) return expr;
  if (Expr nested = on_nested_pixels(expr, cells, true); nested != expr) return nested;
  const Expr other = view(constant(0), cells.grid, {}, description_field(cells, {}));
  auto [own, others] = moves_to_meet(*expr, *other);
  for (FacesToCentres& move : others) move = {move.centres, move.faces, 0};
  return centred_whole(centred_whole(expr, own, *other, nullptr), others, *other, nullptr);
}

Expr with_model_geometry(const Expr& expr, const Dataset& data) {
  const auto* centred = dynamic_cast<const CentredField*>(expr->main_field.get());
  if (centred == nullptr || !centred->has_estimated_geometry) return expr;
  FieldInfo info = centred->info();
  for (const FieldPtr& variable : data.variables) {
    if (!variable->is_computed() && borrow_geometry(info, variable->info())) break;
  }
  return view(expr, expr->grid, expr->extent,
              description_field(std::move(info), Digest::of(centred->id())));
}

bool is_flow(const Expr& values) {
  const std::string units = units_of(values);
  constexpr std::array kFlows{"m s-1", "m2 s-1", "m3 s-1", "kg s-1"};
  return !units.empty() && std::ranges::any_of(kFlows, [&](const char* flow) {
    return conversion(units, flow).has_value();
  });
}

const Node* step_behind(const Field& field) {
  const auto* centred = dynamic_cast<const CentredField*>(&field);
  return centred != nullptr ? centred->step.get() : nullptr;
}

}  // namespace sounder
