#include "core/state/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/base/error.h"
#include "core/compute/levels.h"
#include "core/lang/longitudes.h"
#include "core/lang/parser.h"
#include "core/state/map_coordinates.h"

namespace sounder {
namespace {

Expr between(const Expr& value, double a, double b) {
  return both(operation(Op::less_equal, {constant(std::min(a, b)), value}),
              operation(Op::less_equal, {value, constant(std::max(a, b))}));
}

/// The square of the distance from the middle of a and b, in units of half their distance.
Expr squared_offset(const Expr& value, double a, double b) {
  const Expr offset = (value - constant((a + b) / 2)) / constant((b - a) / 2);
  return offset * offset;
}

/// Whether the text is a variable's longitudes, as a map names them.
bool names_positions(const std::string& text) {
  return text.ends_with(":longitude`") && text.find('`', 1) == text.size() - 1 && text[0] == '`';
}

Expr within_outline(const Brush& brush, const Expr& x, const Expr& y) {
  if (brush.shape == Brush::Shape::lasso) return inside(x, y, brush.points);
  const Point a = brush.points.at(0);
  const Point b = brush.points.at(1);
  if (brush.shape == Brush::Shape::box) return both(between(x, a.x, b.x), between(y, a.y, b.y));
  return operation(Op::less_equal,
                   {squared_offset(x, a.x, b.x) + squared_offset(y, a.y, b.y), constant(1)});
}

/// `test` of a value; or, of a longitude, of each of its names that lies beside the brush.
template <class Test>
Expr on_any_turn(const Expr& value, const Brush& brush, double Point::*side, Test test) {
  // A model's positions may have no units to tell by.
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

Expr brush_condition(const Brush& brush, const Dataset& data, const Grid& context) {
  Expr x = parse_expression(brush.x, data, context);
  Expr y = parse_expression(brush.y, data, context);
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
  constexpr int kSides = 96;
  std::vector<Point> ring;
  for (int i = 0; i < kSides; ++i) {
    const double angle = 2 * std::numbers::pi * i / kSides;
    ring.push_back({std::lerp(a.x, b.x, (1 + std::cos(angle)) / 2),
                    std::lerp(a.y, b.y, (1 + std::sin(angle)) / 2)});
  }
  return ring;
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
  // On a flat map it may then cross the edge.
  if (map && map->kind == Projection::plate_carree) copy.map.reset();
  return copy;
}

Expr condition_of(const std::vector<Step>& steps, const Dataset& data, const Grid& context) {
  Expr result;
  for (const Step& step : steps) {
    const auto* brush = std::get_if<Brush>(&step.test);
    Expr test = brush != nullptr
                    ? brush_condition(*brush, data, context)
                    : parse_expression(std::get<std::string>(step.test), data, context);
    if (result) unite_levels(result, test);
    if (step.combine == Combine::subtract) {
      // A cell where the test is missing was never in it, so it stays.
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
    text += fmt::format("{} on {}", kShapes.at(static_cast<int>(brush->shape)),
                        on_map ? "the map" : brush->x + " × " + brush->y);
  }
  return text;
}

}  // namespace sounder
