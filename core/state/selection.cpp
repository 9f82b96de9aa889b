#include "core/state/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/compute/levels.h"
#include "core/lang/longitudes.h"
#include "core/lang/outline.h"
#include "core/lang/parser.h"
#include "core/state/counterparts.h"
#include "core/state/definition.h"
#include "core/state/map_coordinates.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

/// Whether the text is a variable's longitudes, as a map names them.
bool names_positions(const std::string& text) {
  return text.ends_with(":longitude`") && text.find('`', 1) == text.size() - 1 && text[0] == '`';
}

Expr within_outline(const Brush& brush, const Expr& x, const Expr& y) {
  if (brush.shape == Brush::Shape::lasso) return inside(x, y, brush.points);
  const Point a = brush.points.at(0);
  const Point b = brush.points.at(1);
  if (brush.shape == Brush::Shape::box) return both(in_range(x, a.x, b.x), in_range(y, a.y, b.y));
  return in_ellipse(x, y, a, b);
}

/// Applies `test` to a value. A longitude is tested in each form, modulo 360°, that may lie within
/// the brush.
template <class Test>
Expr on_any_turn(const Expr& value, const Brush& brush, double Point::*side, Test test) {
  // A model's positions may lack units, so the name counts as evidence too.
  const bool circle =
      holds_longitudes(value) || names_positions(side == &Point::x ? brush.x : brush.y);
  if (brush.points.empty() || !circle) return test(value);
  const auto [west, east] = std::ranges::minmax(brush.points, {}, side);
  const double width = east.*side - west.*side;
  // A brush of more than two turns stands for no limit, and means the stored numbers.
  if (width > 720) return test(value);
  Expr first = test(wrapped(value, west.*side));
  if (width <= 360) return first;
  return operation(Op::logical_or, {first, test(wrapped(value, west.*side + 360))});
}

/// The same quantity as `drawn`, made of the variables of one input. Positions stay as they are.
Expr own_quantity(const Expr& drawn, const std::string& text, const std::string& input,
                  const Dataset& data) {
  if (drawn->field && (data.find_axis(drawn->field->name()) || data.position_role(*drawn->field)))
    return drawn;
  const Dataset own = data.part(data.inputs.at(0) == input ? "" : input);
  const auto pair = hydrography(own);
  std::vector<FieldPtr> variables = own.variables;
  if (pair) variables.insert(variables.begin(), pair->first);
  for (const FieldPtr& variable : variables) {
    if (Expr found = counterpart(drawn, variable->grid(), own)) return found;
  }
  throw UsageError(fmt::format("{} has no variable like {}", input, text));
}

using Exchange = std::function<Expr(const Expr&)>;

Expr brush_condition(const Brush& brush, const Dataset& data, const Grid& context,
                     const Exchange& exchange) {
  const auto coordinate = [&](const std::string& text) {
    const Expr drawn = parse_expression(text, data, context);
    return exchange(brush.input.empty() ? drawn : own_quantity(drawn, text, brush.input, data));
  };
  Expr x = coordinate(brush.x);
  if (x && brush.y.empty()) {
    return on_any_turn(x, brush, &Point::x, [&](const Expr& value) {
      return in_range(value, brush.points.front().x, brush.points.back().x);
    });
  }
  Expr y = x ? coordinate(brush.y) : nullptr;
  if (!y) return nullptr;
  share_levels(x, y);
  if (brush.map) {
    const auto [right, up] = map_coordinates(*brush.map, x, y);
    return within_outline(brush, right, up);
  }
  return on_any_turn(x, brush, &Point::x, [&](const Expr& right) {
    return on_any_turn(y, brush, &Point::y,
                       [&](const Expr& up) { return within_outline(brush, right, up); });
  });
}

}  // namespace

std::vector<Point> Brush::outline() const {
  if (shape == Shape::lasso) return points;
  const Point a = points.at(0);
  const Point b = points.at(1);
  if (shape == Shape::box) return {a, {b.x, a.y}, b, {a.x, b.y}};
  return ellipse_ring(a, b);
}

bool Brush::contains(Point point) const {
  const std::vector<Point> ring = outline();
  bool odd = false;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Point a = ring[i];
    const Point b = ring[(i + 1) % ring.size()];
    if ((a.y > point.y) == (b.y > point.y)) continue;
    odd ^= point.x < std::lerp(a.x, b.x, (point.y - a.y) / (b.y - a.y));
  }
  return odd;
}

Brush Brush::moved(Point by) const {
  Brush copy = *this;
  for (Point& point : copy.points) point = {point.x + by.x, point.y + by.y};
  // A plate carrée brush drops its map when it is moved, so that it can cross the map's edge.
  if (map && map->kind == Projection::plate_carree) copy.map.reset();
  return copy;
}

Expr condition_of(const std::vector<Step>& steps, const Dataset& data, const Grid& context) {
  return condition_with(steps, data, context, [](const Expr& own) { return own; });
}

Expr condition_with(const std::vector<Step>& steps, const Dataset& data, const Grid& context,
                    const Exchange& exchange) {
  Expr result;
  for (const Step& step : steps) {
    const auto* brush = std::get_if<Brush>(&step.test);
    Expr test = brush != nullptr
                    ? brush_condition(*brush, data, context, exchange)
                    : parse_expression(std::get<std::string>(step.test), data, context);
    if (!test) return nullptr;
    if (result) unite_levels(result, test);
    if (step.combine == Combine::subtract) {
      // A cell where the test is missing is not in the subtracted set, so it stays selected.
      result = both(result, operation(Op::logical_not, {operation(Op::is_true, {test})}));
    } else if (step.combine == Combine::intersect) {
      result = both(result, test);
    } else {
      result =
          result && step.combine == Combine::add ? operation(Op::logical_or, {result, test}) : test;
    }
  }
  return result;
}

std::vector<std::string> names_in(const std::vector<Step>& steps) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& text) {
    for (std::string& name : names_in(text)) names.push_back(std::move(name));
  };
  for (const Step& step : steps) {
    const auto* brush = std::get_if<Brush>(&step.test);
    add(brush != nullptr ? brush->x : std::get<std::string>(step.test));
    if (brush != nullptr) add(brush->y);
  }
  return names;
}

bool has_meaning(const Selection& selection, const Dataset& data) {
  try {
    return condition_of(selection.steps, data) != nullptr;
  } catch (const UsageError&) {
    return false;
  }
}

std::string describe(const std::vector<Step>& steps) {
  constexpr std::array kShapes{"box", "ellipse", "lasso"};
  constexpr std::array kJoints{"", "plus ", "less ", "within "};
  std::string text;
  for (const Step& step : steps) {
    if (!text.empty()) text += ", ";
    if (!text.empty() || step.combine == Combine::subtract)
      text += kJoints.at(static_cast<int>(step.combine));
    const auto* brush = std::get_if<Brush>(&step.test);
    if (brush == nullptr) {
      text += std::get<std::string>(step.test);
      continue;
    }
    const bool on_map = brush->map || names_positions(brush->x);
    text += brush->y.empty() ? "range of " + brush->x
                             : fmt::format("{} on {}", kShapes.at(static_cast<int>(brush->shape)),
                                           on_map ? "the map" : brush->x + " × " + brush->y);
    if (!brush->input.empty()) text += " of " + brush->input;
  }
  return text;
}

}  // namespace sounder
