#include "core/compute/arrays/array_field.h"
#include "core/compute/filters/filters.h"
#include "core/lang/arithmetic.h"
#include "core/lang/node.h"

namespace sounder {
namespace {

using Kind = Filter::Kind;

/// Fills missing cells with the mean of their plane, or with 0 if the values are wavelet
/// coefficients.
Expr without_holes(const Filtering& filtering, const Box& box) {
  const Expr& values = filtering.array.values;
  const Array planes{as_quantity(values, nullptr), {filtering.array.cells.grid, box, nullptr}};
  const Expr fill = filtering.filter.kind == Kind::idwt
                        ? constant(0)
                        : retyped(reduce_over(planes, filtering.filter.axes, Statistic::mean),
                                  Precision::f64, Node::PrecisionRank::number);
  return choose(unary(Op::is_missing, values), fill, values);
}

/// The corner that level number `level`, from 0, transforms.
kernel::Subband subband(const kernel::Lines& planes, int level, bool along_x) {
  const auto left = [&](Index length) { return ((length - 1) >> level) + 1; };
  return {planes, left(planes.length), left(planes.inner), along_x};
}

/// Transforms `values` in place, with `spare` as scratch space.
Task<bool> lift(Session& session, BufferPtr values, BufferPtr spare, kernel::Lines planes,
                int levels, bool inverse) {
  for (int n = 0; n < levels; ++n) {
    for (const bool is_first : {true, false}) {
      const kernel::Subband band =
          subband(planes, inverse ? levels - 1 - n : n, is_first != inverse);
      with_type(precision_of(*values), [&]<class T>(T) {
        run(session, kernel::Lift<T>{data_of<T>(*values), data_of<T>(*spare), band, inverse},
            band.pairs());
      });
      std::swap(values, spare);
      co_await session.pause();
    }
  }
  co_return true;
}

}  // namespace

Task<BufferPtr> transform_wavelets(Session& session, Filtering filtering, Box box) {
  const Kind kind = filtering.filter.kind;
  const Grid& grid = filtering.array.cells.grid;
  const std::array<Index, 3> size = filtering.size(box);
  const kernel::Lines planes{size[2], size[1], size[0]};
  const auto levels = static_cast<int>(filtering.numbers[0]);
  const BufferPtr filled = co_await values_of(session, without_holes(filtering, box), grid, box);
  // A copy, since an equal request that was open may share that buffer.
  const BufferPtr values = shifted(session, *filled, planes, planes.length, 0, 0);
  const BufferPtr spare = session.backend().allocate(values->element(), values->size());
  if (kind != Kind::idwt) co_await lift(session, values, spare, planes, levels, false);
  if (kind == Kind::denoise) {
    with_type(filtering.precision(), [&]<class T>(T) {
      run(session,
          kernel::Shrink<T>{data_of<T>(*values), subband(planes, levels, true),
                            static_cast<T>(filtering.numbers[1])},
          planes);
    });
  }
  if (kind != Kind::dwt) co_await lift(session, values, spare, planes, levels, true);
  co_return values;
}

}  // namespace sounder
