#include <algorithm>

#include "core/compute/arrays/array_field.h"
#include "core/compute/arrays/steps.h"

namespace sounder {
namespace {

using Sources = std::shared_ptr<const std::vector<Index>>;

/// The range of source indices that the indices in `wanted` read; just the first index if they read
/// none.
Range source_range(const std::vector<Index>& sources, Range wanted) {
  Index low = INT64_MAX;
  Index high = -1;
  for (Index i = wanted.begin; i < wanted.end(); ++i) {
    if (sources[i] >= 0) low = std::min(low, sources[i]);
    high = std::max(high, sources[i]);
  }
  return high < 0 ? Range{0, 1} : Range{low, high + 1 - low};
}

Task<BufferPtr> pick_box(Session& session, Expr values, std::size_t d, Sources sources, Box box) {
  Backend& backend = session.backend();
  const BufferPtr out = backend.allocate(element_of(values->precision), cell_count(box));
  if (out->size() == 0) co_return out;
  // A few columns at a seam take whole rows, so those are read a part at a time.
  const Index spread = std::max<Index>(1, source_range(*sources, box[d]).count / box[d].count);
  Index most = std::max<Index>(1, session.part_cells(sizeof(double)) / spread);
  // Large planes are asked for one by one, so that computed ones are found again.
  constexpr Index kLargePlane = 1 << 16;
  if (const Index plane = lines_of(box, d).inner; plane >= kLargePlane)
    most = std::min(most, plane);
  Index done = 0;
  for (const Box& piece : split_box(box, most)) {
    Box source = piece;
    source[d] = source_range(*sources, piece[d]);
    const BufferPtr in = co_await values_of(session, values, values->grid, source);
    std::vector<Index> own(sources->begin() + piece[d].begin, sources->begin() + piece[d].end());
    for (Index& index : own) index -= source[d].begin;
    const BufferPtr table = backend.upload(Element::count, std::ssize(own), own.data());
    const kernel::Lines to = lines_of(piece, d);
    with_type(values->precision, [&]<class T>(T) {
      run(session,
          kernel::Pick<T>{data_of<T>(*in), lines_of(source, d), data_of<T>(*out) + done, to,
                          data_of<kernel::I64>(*table)},
          to);
    });
    done += to.size();
  }
  co_return out;
}

}  // namespace

Expr pick_along(const Expr& values, const AxisPtr& to, std::vector<Index> sources) {
  return pick_along(values, to->name, to, std::move(sources));
}

Expr pick_along(const Expr& values, const std::string& from, const AxisPtr& to,
                std::vector<Index> sources) {
  ArrayInfo info{Digest::of("pick", values->key, from), values->grid, values->precision};
  for (const Index source : sources) info.key.add(source);
  const std::size_t d = info.grid.position(from).value();
  info.grid.axes[d] = to;
  const Sources shared = std::make_shared<const std::vector<Index>>(std::move(sources));
  return array_field(info, [=](Session& session, Box box) {
    return pick_box(session, values, d, shared, std::move(box));
  });
}

}  // namespace sounder
