// Quantiles of the steps of each month, season or year.

#include "core/compute/arrays/array_field.h"
#include "core/compute/arrays/reduction.h"
#include "core/compute/arrays/steps.h"

namespace sounder {
namespace {

/// The values of `cells`, whose first axis is time, at those stretches of it.
Task<BufferPtr> gather_steps(Session& session, Expr values, Cells cells,
                             std::vector<Range> stretches, Index size) {
  const BufferPtr all = session.backend().allocate(element_of(values->precision), size);
  Index done = 0;
  for (const Range& steps : stretches) {
    cells.box[0] = steps;
    const auto pending = session.ask_once(Request::values(cells, values));
    const Result part = co_await pending;
    const kernel::Lines line = one_line(part.buffer->size());
    with_type(values->precision, [&]<class T>(T) {
      run(session, kernel::Shift<T>{data_of<T>(part.buffer), line, data_of<T>(all) + done, line},
          line);
    });
    done += line.length;
  }
  co_return all;
}

Task<BufferPtr> group_quantile_box(Session& session, Reduction reduction, double share, Box box) {
  const BufferPtr out = session.backend().allocate(Element::f64, cell_count(box));
  const Box all = reduction.behind(box).box;
  const Index per_step = cell_count({all.begin() + 1, all.begin() + std::ssize(reduction.axes)});
  Index done = 0;
  for (Index group = box[0].begin; group < box[0].end(); ++group) {
    const std::vector<Range> stretches = reduction.groups->stretches(all[0], {group, 1});
    Index length = 0;
    for (const Range& steps : stretches) length += steps.count * per_step;
    Box own = box;
    own[0] = {group, 1};
    const Index room = session.part_cells(3 * sizeof(double)) / std::max<Index>(length, 1);
    for (const Box& piece : split_box(own, std::max<Index>(room, 1))) {
      session.report(static_cast<double>(done) / static_cast<double>(out->size()));
      const kernel::Lines lines{1, length, cell_count(piece)};
      const Cells cells = reduction.behind(piece);
      BufferPtr values =
          co_await gather_steps(session, reduction.values, cells, stretches, lines.size());
      if (length > 0) values = sort_lines(session, *values, lines);
      with_type(reduction.values->precision, [&]<class T>(T) {
        run(session,
            kernel::Quantile<T>{data_of<T>(values), lines, share, data_of<double>(out) + done},
            lines.of_length(1));
      });
      done += lines.inner;
    }
  }
  co_return out;
}

}  // namespace

Expr quantile_of_groups(const Reduction& reduction, double share) {
  return array_field(
      {Digest::of("quantile", share, reduction.key()), reduction.result(), Precision::f64},
      [=](Session& session, Box box) {
        return group_quantile_box(session, reduction, share, std::move(box));
      });
}

}  // namespace sounder
