#include "core/data/repeated.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace sounder {
namespace {

Box own_box(const Field& field, const Grid& grid, const Box& box) {
  Box own;
  for (const AxisPtr& axis : field.grid().axes) {
    const auto position = grid.position(axis->name);
    own.push_back(position ? box[*position] : Range{0, 1});
  }
  return own;
}

// Wide vectors make these loops much faster, but the program must start without them.
#if defined(__x86_64__) && !defined(__clang__)
[[gnu::target_clones("avx2", "default"), gnu::flatten]]
#endif
void copy_row(Precision precision, const std::byte* values, Index stride, Index count, double* out) {
  with_type(precision, [&]<class T>(T) {
    const T* from = reinterpret_cast<const T*>(values);
    if (stride == 0) {
      std::fill_n(out, count, static_cast<double>(*from));
    } else if (stride == 1) {
      std::copy_n(from, count, out);
    } else {
      for (Index i = 0; i < count; ++i) out[i] = from[i * stride];
    }
  });
}

}  // namespace

std::size_t BroadcastValues::bytes(const Field& field, const Grid& grid, const Box& box) {
  return cell_count(own_box(field, grid, box)) * size_of(field.precision());
}

BroadcastValues::BroadcastValues(const Field& field, const Grid& grid, const Box& box)
    : precision_(field.precision()),
      values_(std::make_unique_for_overwrite<std::byte[]>(bytes(field, grid, box))) {
  const Box own = own_box(field, grid, box);
  field.read(own, values_.get());
  std::vector<Index> strides(grid.rank(), 0);
  Index stride = 1;
  for (std::size_t d = own.size(); d-- > 0; stride *= own[d].count) {
    if (const auto position = grid.position(field.grid().axes[d]->name))
      strides[*position] = stride;
  }
  for (std::size_t d = box.size(); d-- > 0;) {
    if (box[d].count == 1) continue;
    if (!loops_.empty() && loops_.back().count * loops_.back().stride == strides[d]) {
      loops_.back().count *= box[d].count;
    } else {
      loops_.push_back({box[d].count, strides[d]});
    }
  }
  if (loops_.empty()) loops_.push_back({1, 0});
}

void BroadcastValues::copy(Range cells, double* out) const {
  const Loop row = loops_.front();
  for (Index cell = cells.begin; cell < cells.end();) {
    const Index column = cell < row.count ? cell : cell % row.count;
    Index offset = column * row.stride;
    for (Index n = 1, rest = cell < row.count ? 0 : cell / row.count; rest > 0;
         rest /= loops_[n++].count) {
      offset += rest % loops_[n].count * loops_[n].stride;
    }
    const Index count = std::min(cells.end() - cell, row.count - column);
    copy_row(precision_, values_.get() + offset * size_of(precision_), row.stride, count, out);
    out += count;
    cell += count;
  }
}

void in_parallel(Index cells, const std::function<void(Range)>& work) {
  constexpr Index kTaskCells = 1 << 15;
  if (cells <= kTaskCells) return work({0, cells});
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(Index{0}, cells, kTaskCells, [&](Index first) {
      work({first, std::min(kTaskCells, cells - first)});
    });
  });
}

}  // namespace sounder
