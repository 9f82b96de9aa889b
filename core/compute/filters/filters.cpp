#include "core/compute/filters/filters.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/base/error.h"
#include "core/compute/arrays/array_field.h"
#include "core/compute/arrays/neighbours.h"
#include "core/compute/boxes.h"
#include "core/geo/degrees.h"
#include "core/lang/arithmetic.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

using Kind = Filter::Kind;

Task<BufferPtr> filter_box(Session& session, Filtering filtering, Digest key, Box box) {
  const Kind kind = filtering.filter.kind;
  if (kind <= Kind::equalize) co_return co_await enhance_contrast(session, filtering, box);
  if (kind >= Kind::dwt) co_return co_await transform_wavelets(session, filtering, box);
  if (filtering.channels.empty()) {
    const std::vector<BufferPtr> one = co_await filter_windows(session, filtering, box);
    co_return one[0];
  }
  // The three channels are filtered together.
  key = box_key(key, box);
  const std::function<Task<std::vector<BufferPtr>>(Session&)> job = [filtering, box](Session& own) {
    return filter_windows(own, filtering, box);
  };
  const std::size_t bytes = 3 * cell_count(box) * size_of(filtering.precision());
  const auto channels = co_await session.share<std::vector<BufferPtr>>(key, bytes, job);
  co_return channels->at(filtering.filter.channel);
}

/// Filters the cells in their stored order. The columns of `turn` close round the globe.
Expr filter_stored(const Filter& filter, const std::vector<Expr>& operands, const Cells& kept,
                   Range turn) {
  Filtering filtering{filter, {}, {operands[0]}, {}, turn};
  const Precision precision = filtering.precision();
  Digest key = Digest::of("filter", filter.kind, filter.axes.size(), turn.begin, turn.count);
  for (const Index length : filter.lengths) key.add(length);
  for (const double weight : filter.weights) key.add(weight);
  for (const Expr& operand : operands) key.add(operand->key);
  for (std::size_t i = 1; i < operands.size(); ++i) {
    if (operands[i]->grid.rank() > 0) {
      filtering.channels.push_back(retyped(operands[i], precision, Node::PrecisionRank::value));
    } else {
      check_filter_number(filter, i - 1, filtering.numbers.emplace_back(operands[i]->number));
    }
  }

  // A pass reads its fields in any order, so the filter gets its axes last however they are stored.
  ArrayInfo info{Digest::of(key, filter.channel), kept.grid, precision};
  for (const std::string& name : filter.axes) {
    const auto own = info.grid.axes.begin() + static_cast<Index>(*info.grid.position(name));
    std::rotate(own, own + 1, info.grid.axes.end());
    info.spans[name] = kept.box[*kept.grid.position(name)];
    if (info.spans[name].count > Index{1} << 30) {
      throw UsageError(fmt::format("{} is beyond a filter's limit of 2^30 cells a side", name));
    }
  }
  filtering.array.cells.grid = info.grid;
  const Computation make = [filtering, key](Session& session, Box box) {
    return filter_box(session, filtering, key, std::move(box));
  };
  const bool has_window = filter.kind > Kind::equalize && filter.kind < Kind::dwt;
  const Expr result = has_window ? local_array_field(info, window_reach(filtering),
                                                     turn.count > 0 ? filter.axes.back() : "", make)
                                 : array_field(info, make);
  return filter.kind == Kind::denoise ? where_present(result, operands[0]) : result;
}

/// Filters the columns in a new order, in which `sources` has the stored index of each. The results
/// of the columns in `inner` are moved back to their stored places.
Expr filter_laid_out(const Filter& filter, std::vector<Expr> operands, Cells kept, const AxisPtr& x,
                     const std::vector<Index>& sources, Range inner) {
  const auto laid_out = std::make_shared<Axis>(Axis{x->name, std::ssize(sources), x->role});
  for (Expr& operand : operands) {
    if (operand->grid.rank() > 0)
      operand = pick_along(view(operand, kept.grid, {}), laid_out, sources);
  }
  const std::size_t d = *kept.grid.position(x->name);
  kept.grid.axes[d] = laid_out;
  kept.box[d] = {0, laid_out->size};
  std::vector<Index> back(x->size, -1);
  for (Index n = inner.begin; n < inner.end(); ++n) back[sources[n]] = n;
  return pick_along(filter_stored(filter, operands, kept, {}), x, std::move(back));
}

/// Filters with each column between its true neighbours, whatever the stored order.
Expr filter_in_place(const Filter& filter, const std::vector<Expr>& operands, const Cells& kept) {
  const Array array{operands[0], kept};
  const AxisPtr x = kept.grid.axes[array.position(filter.axes.back())];
  const bool looks_round =
      filter.kind > Kind::equalize && filter.kind != Kind::dwt && filter.kind != Kind::idwt;
  const bool on_earth = is_longitude(*x) || is_geographic(info_of(array));
  if (!looks_round || x->role != Role::x || !on_earth)
    return filter_stored(filter, operands, kept, {});
  const Neighbours columns(array, x->name);
  const Range turn = columns.turn();
  const std::vector<Index>& order = columns.order();
  if (!std::ranges::is_sorted(order))
    return filter_laid_out(filter, operands, kept, x, order, {0, std::ssize(order)});
  if (turn.count == 0 || filter.kind != Kind::denoise)
    return filter_stored(filter, operands, kept, turn);

  // A wavelet reaches four samples at each level, there and back. Whole blocks are added, so that
  // the columns keep their places in them.
  check_filter_number(filter, 0, operands[1]->number);
  const Index block = std::min(Index{1} << static_cast<int>(operands[1]->number),
                               static_cast<Index>(std::bit_ceil<std::size_t>(x->size)));
  const Index margin = std::min(8 * block, (x->size + block - 1) / block * block);
  std::vector<Index> sources(x->size + 2 * margin);
  for (Index n = 0; n < std::ssize(sources); ++n) {
    const Index rest = (n - margin - turn.begin) % turn.count;
    sources[n] = n >= margin && n < margin + x->size
                     ? n - margin
                     : turn.begin + (rest + turn.count) % turn.count;
  }
  return filter_laid_out(filter, operands, kept, x, sources, {margin, x->size});
}

}  // namespace

std::array<Index, 3> Filtering::size(const Box& box) const {
  const Index columns = box.back().count;
  const Index rows = filter.axes.size() > 1 ? box[box.size() - 2].count : 1;
  return {columns, rows, cell_count(box) / (columns * rows)};
}

Expr apply_filter(const Filter& filter, const std::vector<Expr>& operands, const Cells& kept) {
  const std::optional<Directions> compass = Directions::of(operands[0]);
  if (!compass || !filter.averages()) return filter_in_place(filter, operands, kept);
  // Scaled so that small differences, which some settings measure, stay in the directions' units.
  const auto smoothed = [&](const Expr& part) {
    std::vector<Expr> own = operands;
    own[0] = part * compass->per_radian();
    return filter_in_place(filter, own, kept) / compass->per_radian();
  };
  return compass->mean(smoothed(compass->sine(operands[0])),
                       smoothed(compass->cosine(operands[0])));
}

}  // namespace sounder
