#include "core/compute/drag/brushes.h"

#include <algorithm>
#include <cmath>

namespace sounder {
namespace {

/// Shared parts are visited once for each use, so the search needs a limit.
constexpr std::size_t kMostFilterParts = 1024;

/// Beyond these magnitudes the products in a lasso's test overflow or lose their digits.
bool suits_floats(const std::vector<Point>& ring, double Point::*side) {
  double most = 0;
  for (const Point& vertex : ring) {
    if (!std::isfinite(vertex.*side)) return false;
    most = std::max(most, std::abs(vertex.*side));
  }
  return most > 1e-15 && most < 1e15;
}

}  // namespace

std::vector<FilterBrush> brushes_in(const Expr& filter) {
  struct Part {
    Expr condition;
    /// A digest of the rest of the filter round this part.
    Digest context;
    bool bounds_filter;
  };
  std::vector<FilterBrush> brushes;
  std::vector<Part> parts{{filter, {}, true}};
  for (std::size_t n = 0; n < std::min(parts.size(), kMostFilterParts); ++n) {
    const auto [condition, context, bounds_filter] = parts[n];
    if (condition->precision_rank != Node::PrecisionRank::condition) continue;
    std::optional<Outline> outline = brush_outline(condition);
    if (outline && suits_floats(outline->ring, &Point::x) &&
        suits_floats(outline->ring, &Point::y)) {
      const Digest family = Digest::of(context, outline->x->key, outline->y->key);
      brushes.push_back({std::move(*outline), family, bounds_filter});
    }
    const std::vector<Expr>& operands = condition->operands;
    const auto is = [](const Expr& own, Op op) {
      return own->kind == Node::Kind::operation && own->op == op;
    };
    if (condition->kind == Node::Kind::view || is(condition, Op::is_true)) {
      parts.push_back({operands[0], context, bounds_filter});
    } else if (is(condition, Op::logical_not) && is(operands[0], Op::is_true)) {
      parts.push_back({operands[0], Digest::of(context, condition->op), false});
    } else if (is(condition, Op::logical_and) || is(condition, Op::logical_or)) {
      for (const int own : {1, 0}) {
        parts.push_back({operands[own], Digest::of(context, condition->op, operands[1 - own]->key),
                         bounds_filter && condition->op == Op::logical_and});
      }
    }
  }
  return brushes;
}

}  // namespace sounder
