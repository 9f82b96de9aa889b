#include "core/compute/regrid/flow.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/compute/arrays/neighbours.h"
#include "core/compute/regrid/faces.h"
#include "core/data/units.h"
#include "core/geo/sphere.h"
#include "core/lang/arithmetic.h"
#include "core/lang/node.h"
#include "core/lang/units_of.h"

namespace sounder {
namespace {

using Triple = std::array<Expr, 3>;

Expr dot_of(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Triple cross_of(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class Make>
Triple each_of(const Triple& parts, Make make) {
  return {make(parts[0]), make(parts[1]), make(parts[2])};
}

/// Stores a measure of the grid, and marks it as a plain number so that the flow keeps its
/// precision.
Expr grid_factor(const Expr& value) {
  return retyped(stored(value), Precision::f64, Node::PrecisionRank::number);
}

Triple unit_of(const Triple& vector) {
  const Expr size = unary(Op::sqrt, dot_of(vector, vector));
  return each_of(vector, [&](const Expr& part) { return grid_factor(part / size); });
}

/// `values`, over all of a grid and placed as `like` is.
Array whole_array(const Expr& values, const Grid& grid, const FieldPtr& like) {
  return {view(values, grid, {}, like), {grid, grid.whole(), nullptr}};
}

/// The sizes, in metres, of the cells round a staggered component.
struct FaceSizes {
  /// Along the component, and across it.
  Expr along;
  Expr across;
  Expr area;

  FaceSizes(const Node& component, Role role) {
    const GroundPtr ground = Ground::of(describe(component));
    const Array array = whole_array(constant(0), ground->plane(), component.main_field);
    const auto spacing = [&](bool is_along) {
      const Neighbours cells(array,
                             ground->plane().axes[(role == Role::x) == is_along ? 1 : 0]->name);
      const Expr a = cells.offset(0);
      const Expr b = cells.offset(1);
      return unary(Op::abs, choose(is_less(a * b, constant(0)), (b - a) * 0.5, a));
    };
    const Expr length = spacing(true);
    const Expr width = spacing(false);
    // Positions give a cell's shape. A model's own area gives its size, which on a β-plane differs.
    Expr scale = constant(1);
    if (const FieldPtr stated = ground->stated_area()) {
      const double to_metres = metres_in(stated->name(), stated->info().units, 2);
      scale = unary(Op::sqrt, position_on(array, stated) * to_metres / (length * width));
      scale = choose(unary(Op::is_true, scale), scale, constant(1));
    }
    along = grid_factor(length * scale);
    across = grid_factor(width * scale);
    area = grid_factor(length * width * scale * scale);
  }
};

/// The divergence from the flux through each cell's faces on a C grid, or the vorticity from the
/// circulation round the cell.
Expr on_c_grid(const Node& node, const std::array<Expr, 2>& flow) {
  const Regridding& step = *node.deferred->regridding;
  const Index period = Ground::of(describe(*node.operands[0]))->period();
  std::array<Expr, 2> terms;
  std::array<Expr, 2> means;
  for (const std::size_t n : {0, 1}) {
    const FacesToCentres& move = step.moves[n];
    const FaceSizes sizes(*node.operands[n], move.faces->role);
    const Expr area = grid_factor(FaceValues(sizes.area, move, period).mean());
    if (step.kind == Regridding::Kind::divergence) {
      const FaceValues faces(flow[n] * sizes.across, move, period);
      const Expr inside = FaceValues(load(index_field(move.faces)), move, period).before;
      terms[n] = where_present((or_zero(faces.after) - or_zero(faces.before)) / area, inside);
      means[n] = faces.mean();
    } else {
      const Expr mean = stored(FaceValues(flow[n] * sizes.along, move, period).mean_with_walls());
      const AxisPtr& across = step.moves[1 - n].centres;
      terms[n] = (moved_by(mean, *across, across, 1, period) -
                  moved_by(mean, *across, across, -1, period)) /
                 (area * 2.0);
      means[n] = mean;
    }
  }
  const Expr is_land = both(unary(Op::is_missing, means[0]), unary(Op::is_missing, means[1]));
  return choose(
      is_land, constant(NAN),
      step.kind == Regridding::Kind::divergence ? terms[0] + terms[1] : terms[1] - terms[0]);
}

/// For components that lie on the same cells.
class CollocatedFlow {
 public:
  CollocatedFlow(const Node& node, const std::array<Expr, 2>& flow)
      : node_(node),
        step_(*node.deferred->regridding),
        ground_(Ground::of(step_.like->info())),
        plane_(whole_array(constant(0), ground_->plane(), step_.like)),
        u_(flow[0]),
        v_(flow[1]) {}

  Expr result() const {
    if (ground_->is_on_earth() && !ground_->meridians()) return on_curved_grid();
    const Expr width =
        ground_->is_on_earth()
            ? grid_factor(unary(Op::cos, position_on(plane_, ground_->latitude()) * kDegree))
            : constant(1);
    if (step_.kind == Regridding::Kind::divergence)
      return slope(u_, Role::x) + slope(v_ * width, Role::y) / width;
    return slope(v_, Role::x) - slope(u_ * width, Role::y) / width;
  }

 private:
  /// Per metre.
  Expr slope(const Expr& values, Role role) const {
    const Grid grid = common_grid({plane_.values, values});
    return stored(derivative_along(whole_array(values, grid, step_.like), grid.find(role)->name));
  }

  /// As a vector in space the flow needs no metric terms, and the grid's lines needn't be square.
  Expr on_curved_grid() const {
    const std::vector<Expr> places = Neighbours(plane_, ground_->plane().axes[1]->name).places();
    const Triple place{places[0], places[1], places[2]};
    const auto along = [&](const Triple& parts, Role role) {
      return each_of(parts, [&](const Expr& part) { return slope(part, role); });
    };
    const Triple x = along(place, Role::x);
    const Triple y = along(place, Role::y);
    const Triple up = unit_of(place);
    const bool is_east = points_east(*node_.operands[0]);
    const Triple first = unit_of(is_east ? Triple{0 - place[1], place[0], place[2] * 0.0} : x);
    const Triple second = unit_of(is_east ? cross_of(up, first) : y);
    Triple flow;
    for (std::size_t k = 0; k < 3; ++k) flow[k] = u_ * first[k] + v_ * second[k];
    const Expr area = dot_of(cross_of(x, y), up);
    const auto term = [&](Role role, const Triple& direction) {
      const auto per_area = [&](const Expr& part) { return grid_factor(part / area); };
      return stored(dot_of(along(flow, role), each_of(direction, per_area)));
    };
    if (step_.kind == Regridding::Kind::divergence)
      return term(Role::x, cross_of(y, up)) + term(Role::y, cross_of(up, x));
    return term(Role::x, y) - term(Role::y, x);
  }

  const Node& node_;
  const Regridding& step_;
  GroundPtr ground_;
  Array plane_;
  Expr u_;
  Expr v_;
};

}  // namespace

Expr flow_derivative(const Node& node, const std::vector<Expr>& operands) {
  std::array<Expr, 2> flow;
  for (const std::size_t n : {0, 1}) {
    const FieldInfo info = describe(*node.operands[n]);
    const auto is_length = [&](Role role) {
      return in_metres(info.grid.find(role)->units).has_value();
    };
    if (!is_geographic(info) && !(is_length(Role::x) && is_length(Role::y))) {
      throw UsageError(
          fmt::format("{} has neither longitudes and latitudes nor x and y in metres", info.name));
    }
    const double scale =
        conversion(units_of(node.operands[n]), "m s-1").value_or(Conversion()).scale;
    flow[n] = scale == 1 ? operands[n] : operands[n] * scale;
  }
  const bool staggered = !node.deferred->regridding->moves.empty();
  return retyped(staggered ? on_c_grid(node, flow) : CollocatedFlow(node, flow).result(),
                 node.precision, Node::PrecisionRank::value);
}

}  // namespace sounder
