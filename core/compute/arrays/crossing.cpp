#include "core/kernel/crossing.h"

#include "core/compute/arrays/array_field.h"
#include "core/compute/arrays/steps.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

Task<BufferPtr> cross_box(Session& session, Array array, Expr apart, std::size_t d, bool from_last,
                          Box box) {
  const Precision precision = array.values->precision;
  const BufferPtr out = session.backend().allocate(element_of(precision), cell_count(box));
  const Range levels = array.cells.box[d];
  Index done = 0;
  for (const Box& piece :
       split_box(box, std::max<Index>(1, session.part_cells(4 * sizeof(double)) / levels.count))) {
    Cells columns{array.cells.grid, piece, nullptr};
    columns.box.insert(columns.box.begin() + static_cast<Index>(d), levels);
    const auto pending_values = session.ask_once(Request::values(columns, array.values));
    const auto pending_apart = session.ask_once(Request::values(columns, apart));
    const Result values = co_await pending_values;
    const Result distances = co_await pending_apart;
    const kernel::Lines lines = lines_of(columns.box, d);
    with_type(precision, [&]<class T>(T) {
      run(session,
          kernel::Crossing<T>{data_of<T>(values.buffer), data_of<double>(distances.buffer), lines,
                              from_last, data_of<T>(out) + done},
          lines.of_length(1));
    });
    done += cell_count(piece);
  }
  co_return out;
}

}  // namespace

Expr crossing_along(const Array& array, const Expr& apart, const std::string& axis,
                    bool from_last) {
  if (const std::optional<Directions> compass = Directions::of(array.values)) {
    const auto of = [&](const Expr& part) {
      return crossing_along({part, array.cells}, apart, axis, from_last);
    };
    return compass->mean(of(compass->sine(array.values)), of(compass->cosine(array.values)));
  }
  const Range levels = array.range(axis);
  const ArrayInfo info{Digest::of("crossing", array.values->key, apart->key, axis, levels.begin,
                                  levels.count, from_last),
                       without(array.cells.grid, axis), array.values->precision};
  const Expr precise = retyped(apart, Precision::f64, Node::PrecisionRank::value);
  return array_field(info, [=](Session& session, Box box) {
    return cross_box(session, array, precise, array.position(axis), from_last, std::move(box));
  });
}

}  // namespace sounder
