#include "core/analysis/correlation/cross_products.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/correlation/products_tally.h"
#include "core/compute/computed_field.h"
#include "core/compute/crew.h"
#include "core/compute/lookahead.h"

namespace sounder {
namespace {

using kernel::Product;

/// The variable's field if it is a plain one; else a computed field that caches the expression.
FieldPtr as_field(const Expr& expr) {
  if (expr->kind == Node::Kind::field) return expr->field;
  if (expr->kind == Node::Kind::view) return as_field(expr->operands[0]);
  return computed_field({"an expression", expr->grid, expr->precision},
                        Digest::of("stored", expr->key), {}, [expr](Session& session, Box box) {
                          return values_of(session, expr, expr->grid, std::move(box));
                        });
}

void merge_block(const std::vector<double>& sums, bool weighted, CrossProducts& total) {
  const int n = total.variables();
  const auto sum = [&](Product product, int i, int j) {
    return sums[kernel::product_at(product, n, i, j)];
  };
  const auto side = [&](int own, int other) {
    return PairSums::Side{sum(Product::origin, 0, own), sum(Product::first, own, other),
                          sum(Product::second, own, other)};
  };
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i <= j; ++i) {
      const double count = sum(weighted ? Product::count : Product::weight, i, j);
      total.at(i, j).merge({static_cast<std::uint64_t>(count), sum(Product::weight, i, j),
                            side(i, j), side(j, i), sum(Product::cross, i, j)});
    }
  }
}

}  // namespace

void PairSums::merge(const PairSums& other) {
  if (other.count == 0) return;
  if (count == 0) {
    *this = other;
    return;
  }
  const PairSums moved = other.about(x.origin, y.origin);
  count += moved.count;
  weight += moved.weight;
  cross += moved.cross;
  x = {x.origin, x.first + moved.x.first, x.second + moved.x.second};
  y = {y.origin, y.first + moved.y.first, y.second + moved.y.second};
}

PairSums PairSums::about(double x_origin, double y_origin) const {
  const double dx = x.origin - x_origin;
  const double dy = y.origin - y_origin;
  const auto moved = [&](const Side& side, double origin, double apart) {
    return Side{origin, side.first + apart * weight,
                side.second + apart * (2 * side.first + apart * weight)};
  };
  return {count, weight, moved(x, x_origin, dx), moved(y, y_origin, dy),
          cross + dx * y.first + dy * (x.first + dx * weight)};
}

double PairSums::variance(const Side& side) const {
  return (side.second - side.first * (side.first / weight)) / weight;
}

double PairSums::correlation() const {
  if (count < 2 || variance(x) <= 0 || variance(y) <= 0) return NAN;
  const double r = covariance() / std::sqrt(variance(x)) / std::sqrt(variance(y));
  return std::clamp(kernel::finite_or_missing(r), -1.0, 1.0);
}

bool PairSums::is_blurred() const {
  constexpr double kLeastShare = 1e-7;
  const auto blurred = [&](const Side& side) {
    return variance(side) * weight < kLeastShare * side.second;
  };
  return count > 1 && x.second > 0 && y.second > 0 && (blurred(x) || blurred(y));
}

CrossProducts::CrossProducts(int variables) : n_(variables), pairs_(place(0, variables)) {}

Digest Sample::key() const {
  Digest digest = Digest::of(cells.key(), weight ? weight->key : Digest());
  for (const Expr& variable : variables) digest.add(variable->key);
  return digest;
}

Task<Result> cell_weights(Session& session, const Sample& sample, Box box) {
  const Expr& filter = sample.cells.filter;
  Result all;
  all.moments.count = cell_count(box);
  if (!filter && !sample.weight) co_return all;
  const Cells cells{sample.cells.grid, std::move(box), filter};
  const auto pending = session.ask_once(
      Request::values(cells, sample.weight ? sample.weight : operation(Op::is_true, {filter})));
  co_return co_await pending;
}

kernel::BlockValues column_of(const BufferPtr& buffer) {
  if (!buffer) return {};
  return {{.data = buffer->data(), .dense = true}, buffer->element() == Element::f64};
}

Task<bool> add_block(Session& session, const Columns& columns, CrossProducts& total,
                     std::optional<Interval> progress) {
  Backend& backend = session.backend();
  const auto sums = backend.kernels<CorrelationKernels>().multiply(columns);
  // The work for a cell grows with the square of the variables.
  const Index side = total.variables() + 8;
  const Index step = std::max<Index>(1 << 14, backend.block_cells() * 128 / (side * side));
  for (Index first = 0; first < columns.cells; first += step) {
    if (progress) {
      const double share = static_cast<double>(first) / static_cast<double>(columns.cells);
      session.report(std::lerp(progress->low, progress->high, share));
    }
    if (first > 0) {
      backend.synchronize();
      co_await session.pause();
    }
    sums->add({first, std::min(step, columns.cells - first)});
  }
  merge_block(sums->finish(), columns.weighted, total);
  co_return true;
}

Task<CrossProducts> cross_products(Session& session, Sample sample) {
  if (auto* crew = dynamic_cast<ProductCrew*>(session.backend().crew())) {
    std::optional<CrossProducts> dealt = co_await crew->multiply(session, sample);
    if (dealt) co_return std::move(*dealt);
  }
  std::vector<FieldPtr> fields(sample.variables.size());
  std::ranges::transform(sample.variables, fields.begin(), as_field);
  const TallyOrder order = products_order(sample, fields);
  std::any followed = co_await session.follow(order, std::ssize(fields));
  if (followed.has_value()) co_return std::any_cast<CrossProducts>(std::move(followed));
  CrossProducts total(static_cast<int>(fields.size()));
  const Grid& grid = sample.cells.grid;
  const std::vector<Box> blocks = session.blocks().split(sample.cells, fields);
  Lookahead lookahead(session.blocks(), fields, grid, blocks);
  Interval progress{0, 0};
  for (const Box& block : blocks) {
    lookahead.reach(&block - blocks.data());
    progress = {progress.high, progress.high + 1 / static_cast<double>(blocks.size())};
    const Result weights = co_await cell_weights(session, sample, block);
    if (weights.moments.count == 0) continue;
    Columns columns{{}, column_of(weights.buffer), sample.weight != nullptr, cell_count(block)};
    std::vector<std::shared_ptr<const Resident>> held;
    for (const FieldPtr& field : fields) {
      const Box part = footprint(*field, grid, block);
      held.push_back(co_await session.resident(field, part));
      columns.variables.push_back(
          {held.back()->address(grid, block), field->precision() == Precision::f64});
    }
    co_await add_block(session, columns, total, progress);
  }
  co_return total;
}

}  // namespace sounder
