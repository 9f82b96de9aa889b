#include <algorithm>
#include <cmath>

#include "core/compute/arrays/array_field.h"
#include "core/compute/arrays/steps.h"
#include "core/lang/deferred.h"

namespace sounder {
namespace {

using kernel::Lines;
using LineStep = std::function<BufferPtr(Session&, const Buffer&, const Lines&)>;

Task<BufferPtr> apply_to_box(Session& session, Array array, std::size_t dimension, LineStep step,
                             Box box) {
  const BufferPtr values = co_await values_of(session, array.values, array.cells.grid, box);
  co_return step(session, *values, lines_of(box, dimension));
}

/// Describes the result of a step that turns each line into a line of the same length. `key`
/// identifies the step.
ArrayInfo kept_lines(const Digest& key, const Array& array, const std::string& axis,
                     Precision precision) {
  return {
      Digest::of(key, array.values->key), array.cells.grid, precision, {{axis, array.range(axis)}}};
}

/// A computed field for a step that turns each line into a line of the same length.
Expr line_by_line(const Digest& key, const Array& array, const std::string& axis,
                  Precision precision, const LineStep& step) {
  const ArrayInfo info = kept_lines(key, array, axis, precision);
  const Computation make = [=](Session& session, Box box) {
    return apply_to_box(session, array, array.position(axis), step, std::move(box));
  };
  return array_field(info, make);
}

/// Reads only the one or two stretches of each line that end up in `box`.
Task<BufferPtr> shift_box(Session& session, Array array, std::size_t d, Index offset,
                          std::optional<double> edge, Box box) {
  const Range all = array.cells.box[d];
  const Range wanted = box[d];
  Index first = wanted.begin + offset;
  if (!edge && first >= all.end()) first -= all.count;
  Box source = box;
  if (wanted != all) {
    const Index begin = std::clamp(first, all.begin, all.end() - 1);
    source[d] = {begin, std::clamp(first + wanted.count, begin + 1, all.end()) - begin};
  }
  const BufferPtr values = co_await values_of(session, array.values, array.cells.grid, source);
  const BufferPtr out =
      shifted(session, *values, lines_of(source, d), wanted.count, first - source[d].begin,
              wanted == all ? edge : std::optional(edge.value_or(NAN)));
  const Index before_end = source[d].count;
  if (edge || before_end == wanted.count) co_return out;

  source[d] = {all.begin, wanted.count - before_end};
  const BufferPtr rest = co_await values_of(session, array.values, array.cells.grid, source);
  const Lines from = lines_of(source, d);
  with_type(array.values->precision, [&]<class T>(T) {
    run(session,
        kernel::Shift<T>{data_of<T>(*rest), from, data_of<T>(*out) + before_end * from.inner,
                         lines_of(box, d)},
        from);
  });
  co_return out;
}

BufferPtr like(Session& session, const Buffer& buffer) {
  return session.backend().allocate(buffer.element(), buffer.size());
}

Box with_range(Box box, std::size_t dimension, Range range) {
  box.insert(box.begin() + static_cast<Index>(dimension), range);
  return box;
}

/// The quantiles for one box, taken along the array's axes number `first` to `first + count - 1`.
Task<BufferPtr> quantile_box(Session& session, Array array, std::size_t first, std::size_t count,
                             double share, Box box) {
  const auto begin = array.cells.box.begin() + static_cast<Index>(first);
  const Box all(begin, begin + static_cast<Index>(count));
  const Index length = cell_count(all);
  const BufferPtr out = session.backend().allocate(Element::f64, cell_count(box));
  Index done = 0;
  // A line of this length or more is sorted alone, by all threads. Shorter lines are sorted side by
  // side, each by a single thread.
  constexpr Index kLongLine = 1 << 16;
  const Index lines = length >= kLongLine && count > 1
                          ? 1
                          : std::max<Index>(1, session.part_cells(2 * sizeof(double)) / length);
  for (const Box& piece : split_box(box, lines)) {
    session.report(static_cast<double>(done) / static_cast<double>(out->size()));
    Box part = piece;
    part.insert(part.begin() + static_cast<Index>(first), all.begin(), all.end());
    const BufferPtr values = co_await values_of(session, array.values, array.cells.grid, part);
    const Lines shape = lines_of(with_range(piece, first, {0, length}), first);
    const BufferPtr sorted = sort_lines(session, *values, shape);
    with_type(array.values->precision, [&]<class T>(T) {
      run(session,
          kernel::Quantile<T>{data_of<T>(*sorted), shape, share, data_of<double>(*out) + done},
          shape.of_length(1));
    });
    done += cell_count(piece);
  }
  co_return out;
}

}  // namespace

BufferPtr sort_lines(Session& session, const Buffer& in, const Lines& lines) {
  if (lines.size() == lines.length) return session.backend().kernels<ArrayKernels>().sort(in);
  BufferPtr out = like(session, in);
  with_type(precision_of(in), [&]<class T>(T) {
    run(session, kernel::SortLine<T>{data_of<T>(in), data_of<T>(*out), lines}, lines.of_length(1));
  });
  return out;
}

BufferPtr running_sums(Session& session, const Buffer& values, const Lines& lines) {
  BufferPtr out = session.backend().allocate(Element::f64, values.size());
  with_type(precision_of(values), [&]<class T>(T) {
    kernel::RunningSum<T> step{data_of<T>(values), lines};
    const Lines segments = step.segments();
    BufferPtr carried;
    if (segments.length > 1) {
      const BufferPtr totals = session.backend().allocate(Element::f64, segments.size());
      step.totals = data_of<double>(*totals);
      run(session, step, segments);
      carried = running_sums(session, *totals, segments);
      step.carried = data_of<double>(*carried);
    }
    step.totals = nullptr;
    step.out = data_of<double>(*out);
    run(session, step, segments);
  });
  return out;
}

Expr quantile_along(Array array, const std::vector<std::string>& axes, double share) {
  ArrayInfo info{Digest::of("quantile", share, array.values->key), array.cells.grid,
                 Precision::f64};
  for (const std::string& axis : axes) {
    info.key.add(axis, array.range(axis).begin, array.range(axis).count);
    info.grid = without(info.grid, axis);
    if (axes.size() == 1) break;
    // A pass reads its fields in any order, so several axes become one line by coming last.
    const auto at = static_cast<Index>(array.position(axis));
    std::rotate(array.cells.box.begin() + at, array.cells.box.begin() + at + 1,
                array.cells.box.end());
    std::vector<AxisPtr>& order = array.cells.grid.axes;
    std::rotate(order.begin() + at, order.begin() + at + 1, order.end());
  }
  return array_field(info, [=](Session& session, Box box) {
    return quantile_box(session, array, array.position(axes[0]), axes.size(), share,
                        std::move(box));
  });
}

Expr scan_along(const Array& array, const std::string& axis) {
  return line_by_line(Digest::of("scan"), array, axis, Precision::f64, running_sums);
}

Expr sort_along(const Array& array, const std::string& axis) {
  return line_by_line(Digest::of("sort"), array, axis, array.values->precision, sort_lines);
}

Expr shift_along(const Array& array, const std::string& axis, double distance,
                 std::optional<double> edge) {
  const auto length = static_cast<double>(array.range(axis).count);
  const auto offset =
      static_cast<Index>(edge ? std::clamp(distance, -length, length)
                              : std::fmod(std::fmod(distance, length) + length, length));
  ArrayInfo info = kept_lines(Digest::of("shift", offset, edge.has_value(), edge.value_or(0)),
                              array, axis, array.values->precision);
  info.divisible = true;
  return array_field(info, [=](Session& session, Box box) {
    return shift_box(session, array, array.position(axis), offset, edge, std::move(box));
  });
}

Expr stored(const Expr& values) {
  return array_field({Digest::of("stored", values->key), values->grid, values->precision},
                     [values](Session& session, Box box) {
                       return values_of(session, values, values->grid, std::move(box));
                     });
}

}  // namespace sounder
