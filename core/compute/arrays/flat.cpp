#include <array>
#include <cmath>

#include "core/compute/arrays/array_field.h"
#include "core/compute/arrays/steps.h"
#include "core/lang/arithmetic.h"

namespace sounder {
namespace {

Task<BufferPtr> all_values(Session& session, const Array& array) {
  return values_of(session, array.values, array.cells.grid, array.cells.box);
}

/// What `make` gives for all the array's cells, made once and cached.
Task<BufferPtr> shared(Session& session, const char* name, Array array,
                       Task<BufferPtr> (*make)(Session&, Array)) {
  const std::function<Task<BufferPtr>(Session&)> job = [array, make](Session& own) {
    return make(own, array);
  };
  const std::size_t bytes = cell_count(array.cells.box) * size_of(array.values->precision);
  const auto buffer = co_await session.share<BufferPtr>(Digest::of(name, array.key()), bytes, job);
  co_return *buffer;
}

Task<BufferPtr> plain(Session& session, Array array) {
  co_return co_await all_values(session, array);
}

Task<BufferPtr> sorted(Session& session, Array array) {
  const BufferPtr values = co_await all_values(session, array);
  co_return session.backend().kernels<ArrayKernels>().sort(*values);
}

Task<BufferPtr> summed(Session& session, Array array) {
  const BufferPtr values = co_await all_values(session, array);
  co_return running_sums(session, *values, one_line(values->size()));
}

BufferPtr picked(Session& session, const Buffer& values, const Buffer& at) {
  BufferPtr out = session.backend().allocate(values.element(), at.size());
  with_type(precision_of(values), [&]<class T>(T) {
    run(session,
        kernel::Gather<T>{data_of<T>(values), values.size(), at.data(), at.element(),
                          data_of<T>(*out)},
        one_line(at.size()));
  });
  return out;
}

Task<BufferPtr> gathered(Session& session, Array array, Expr at, Box box) {
  const BufferPtr values = co_await shared(session, "flat", array, plain);
  const BufferPtr indices = co_await values_of(session, at, at->grid, box);
  co_return picked(session, *values, *indices);
}

Task<BufferPtr> scattered(Session& session, Array array, Expr at) {
  const BufferPtr targets = co_await values_of(session, at, array.cells.grid, array.cells.box);
  const Index size = targets->size();
  const BufferPtr winners = session.backend().allocate(Element::count, size);
  for (const void* aims : std::array<const void*, 2>{nullptr, targets->data()}) {
    run(session,
        kernel::ScatterIndices{aims, targets->element(), data_of<kernel::U64>(*winners), size},
        one_line(size));
  }
  const BufferPtr values = co_await all_values(session, array);
  co_return picked(session, *values, *winners);
}

/// A step that needs all the array's cells at once.
Expr all_at_once(const Digest& key, const Array& array, Precision precision,
                 const std::function<Task<BufferPtr>(Session&)>& make) {
  ArrayInfo info{Digest::of(key, array.values->key), array.cells.grid, precision};
  for (const AxisPtr& axis : info.grid.axes) info.spans[axis->name] = array.range(axis->name);
  return array_field(info, [make](Session& session, const Box&) { return make(session); });
}

}  // namespace

Expr flat_index(const Cells& cells) {
  Expr index = constant(0);
  for (std::size_t d = 0; d < cells.box.size(); ++d) {
    const auto [first, count] = cells.box[d];
    if (count == 1) continue;
    index = index * static_cast<double>(count) +
            (load(index_field(cells.grid.axes[d])) - static_cast<double>(first));
  }
  return index;
}

Expr flat_scan(const Array& array) {
  return all_at_once(Digest::of("flat scan"), array, Precision::f64,
                     [array](Session& session) { return summed(session, array); });
}

Expr flat_sort(const Array& array) {
  return all_at_once(Digest::of("flat sort"), array, array.values->precision,
                     [array](Session& session) { return sorted(session, array); });
}

Task<double> flat_quantile(Session& session, Array array, double share) {
  const auto pending = session.ask(Request::moments(array.cells, array.values));
  const Result present = co_await pending;
  if (present.moments.count == 0) co_return NAN;
  const double rank = share * static_cast<double>(present.moments.count - 1);
  const auto between = [&](double low, double high) {
    return low + (high - low) * (rank - std::floor(rank));
  };
  if (2 * cell_count(array.cells.box) * size_of(array.values->precision) > session.room()) {
    const Interval pair =
        co_await values_at_rank(session, array, present.moments, static_cast<std::uint64_t>(rank));
    co_return between(pair.low, rank == std::floor(rank) ? pair.low : pair.high);
  }
  const BufferPtr values = co_await shared(session, "sorted", array, sorted);
  co_return *session.memo<double>(Digest::of("rank", values->id(), rank), 0, [&] {
    return between(values->at(static_cast<Index>(rank)),
                   values->at(static_cast<Index>(std::ceil(rank))));
  });
}

Expr gather(const Array& array, const Expr& at) {
  return array_field(
      {Digest::of("gather", array.key(), at->key), at->grid, array.values->precision},
      [=](Session& session, Box box) { return gathered(session, array, at, std::move(box)); });
}

Expr scatter(const Array& array, const Expr& at) {
  return all_at_once(Digest::of("scatter", at->key), array, array.values->precision,
                     [=](Session& session) { return scattered(session, array, at); });
}

}  // namespace sounder
