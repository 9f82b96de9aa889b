#include "core/compute/filters/filters.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/compute/arrays/array_field.h"
#include "core/compute/boxes.h"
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

}  // namespace

std::array<Index, 3> Filtering::size(const Box& box) const {
  const Index columns = box.back().count;
  const Index rows = filter.axes.size() > 1 ? box[box.size() - 2].count : 1;
  return {columns, rows, cell_count(box) / (columns * rows)};
}

Expr apply_filter(const Filter& filter, const std::vector<Expr>& operands, const Cells& kept) {
  Filtering filtering{filter, {}, {operands[0]}};
  const Precision precision = filtering.precision();
  Digest key = Digest::of("filter", filter.kind, filter.axes.size());
  for (const Index length : filter.lengths) key.add(length);
  for (const double weight : filter.weights) key.add(weight);
  for (const Expr& operand : operands) key.add(operand->key);
  for (std::size_t i = 1; i < operands.size(); ++i) {
    if (operands[i]->grid.rank() > 0) {
      filtering.channels.push_back(retyped(operands[i], precision, Node::Firmness::value));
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
  const Expr result =
      has_window ? local_array_field(info, window_reach(filtering), make) : array_field(info, make);
  return filter.kind == Kind::denoise ? where_present(result, operands[0]) : result;
}

}  // namespace sounder
