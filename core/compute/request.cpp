#include "core/compute/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/lang/walk.h"

namespace sounder {
namespace {

Digest key_of(const Expr& expr) { return expr ? expr->key : Digest(); }

Range confine(const Range& range, const Range& extent) {
  const Index first = std::clamp(range.begin, extent.begin, extent.end() - 1);
  return {first, std::clamp(range.end(), first + 1, extent.end()) - first};
}

Expr without_parts_along(const Expr& filter, const std::string& axis) {
  if (!filter || !filter->grid.position(axis)) return filter;
  if (filter->kind == Node::Kind::view) return without_parts_along(filter->operands[0], axis);
  if (filter->kind != Node::Kind::operation || filter->op != Op::logical_and) return nullptr;
  return both(without_parts_along(filter->operands[0], axis),
              without_parts_along(filter->operands[1], axis));
}

}  // namespace

Expr filter_left_for(const std::vector<Expr>& expressions, const Expr& filter) {
  Expr left = filter;
  for (const Expr& expr : expressions) {
    if (!left || !expr) continue;
    for (const Node* node : post_order(expr, [](const Node&) { return true; })) {
      // A step's result is a view of a computed field, with the geometry of the step's operand.
      const FieldPtr own = node->kind == Node::Kind::view ? node->operands[0]->main_field : nullptr;
      if (!own || !own->is_computed()) continue;
      for (const AxisPtr& axis : node->main_field->grid().axes) {
        const auto has_it = [&](const Expr& one) { return one && one->grid.position(axis->name); };
        if (std::ranges::none_of(expressions, has_it)) left = without_parts_along(left, axis->name);
      }
    }
  }
  return left;
}

Digest Cells::key() const {
  Digest digest = key_of(filter);
  for (std::size_t d = 0; d < box.size(); ++d) {
    digest.add(grid.axes[d]->name, box[d].begin, box[d].count);
  }
  return digest;
}

Cells cells_of(std::vector<Expr> expressions, const Scope& scope, const Expr& filter) {
  expressions.push_back(filter_left_for(expressions, filter));
  Cells cells{common_grid(expressions), {}, expressions.back()};
  const Scope extent = common_extent(expressions);
  Index total = 1;
  for (const AxisPtr& axis : cells.grid.axes) {
    const auto cut = scope.find(axis->name);
    cells.box.push_back(cut == scope.end() ? Range{0, axis->size} : cut->second);
    if (const auto own = extent.find(axis->name); own != extent.end()) {
      cells.box.back() = confine(cells.box.back(), own->second);
    }
    if (__builtin_mul_overflow(total, cells.box.back().count, &total)) {
      throw UsageError(fmt::format("{} is beyond the limit of 2^63 cells", cells.grid.describe()));
    }
  }
  return cells;
}

Interval range_of(const Moments& moments) {
  if (moments.count == 0) return {};
  if (moments.low < moments.high) return {moments.low, moments.high};
  const double half = std::max(0.5, std::abs(moments.low) / 1024);
  return {moments.low - half, moments.high + half};
}

Digest Request::key() const {
  Digest digest = Digest::of(kind, cells.key(), key_of(x), key_of(y), key_of(weight));
  for (const BinAxis& axis : {x_bins, y_bins})
    digest.add(axis.range.low, axis.range.high, axis.count);
  return digest;
}

Request Request::count(Cells cells) { return {Kind::count, std::move(cells)}; }

Request Request::moments(Cells cells, Expr value, Expr weight) {
  return {Kind::moments, std::move(cells), std::move(value), nullptr, std::move(weight)};
}

Request Request::bins(Cells cells, Expr x, BinAxis x_bins, Expr y, BinAxis y_bins, Expr weight) {
  if (!y) y_bins = {};
  if (Index{x_bins.count} * y_bins.count > kMostBins) {
    throw UsageError(
        fmt::format("{} × {} bins are beyond the limit of 2^28", x_bins.count, y_bins.count));
  }
  return {Kind::bins,        std::move(cells), std::move(x), std::move(y),
          std::move(weight), x_bins,           y_bins};
}

Request Request::values(Cells cells, Expr value) {
  return {Kind::values, std::move(cells), std::move(value)};
}

}  // namespace sounder
