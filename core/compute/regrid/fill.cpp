#include "core/compute/regrid/fill.h"

#include "core/compute/regrid/blend.h"

namespace sounder {
namespace {

Task<BufferPtr> spread_box(Session& session, Expr values, Grid grid, Index reach, Index period,
                           Box box) {
  BufferPtr cells = co_await values_of(session, values, grid, box);
  const kernel::Lines planes = lines_of(box, box.size() - 2);
  for (Index step = 0; step < reach; ++step) {
    const BufferPtr next = session.backend().allocate(cells->element(), cells->size());
    with_type(values->precision, [&]<class T>(T) {
      run(session, kernel::Spread<T>{data_of<T>(*cells), data_of<T>(*next), planes, period},
          planes);
    });
    cells = next;
    session.report(static_cast<double>(step) / static_cast<double>(reach));
    co_await session.pause();
  }
  co_return cells;
}

}  // namespace

Expr spread_into_holes(const Expr& values, const Ground& ground, Index reach) {
  const Grid& plane = ground.plane();
  const Grid grid = ending_in(values->grid, plane, plane);
  const Index period = ground.period();
  reach = std::min(reach, std::max(ground.nx(), ground.ny()));
  ArrayInfo info{Digest::of("fill", values->key, reach, period), grid, values->precision};
  for (const AxisPtr& axis : plane.axes) info.spans[axis->name] = {0, axis->size};
  return local_array_field(
      info, reach, period > 0 ? plane.axes[1]->name : "", [=](Session& session, Box box) {
        return spread_box(session, values, grid, reach, period, std::move(box));
      });
}

}  // namespace sounder
