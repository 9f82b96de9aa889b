#include "core/cpu/tile_sort.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>

#include "core/cpu/host_buffer.h"
#include "core/kernel/products.h"

namespace sounder::cpu {

using kernel::U32;

BufferPtr find_tiles(const kernel::Tiling& tiling, const Buffer& x, const Buffer& y) {
  const auto tiles = std::make_shared<HostBuffer>(Element::word, x.size());
  const float* xs = data_of<float>(x);
  const float* ys = data_of<float>(y);
  U32* out = tiles->as<U32>();
  const auto find = [&]<int kCount>(Index first) {
    std::array<U32, kCount> columns{};
    std::array<U32, kCount> rows{};
    kernel::find_places<kCount>(tiling.column_edges, tiling.columns - 1, xs + first,
                                columns.data());
    kernel::find_places<kCount>(tiling.row_edges, tiling.rows - 1, ys + first, rows.data());
    for (int i = 0; i < kCount; ++i)
      out[first + i] = tiling.tile(xs[first + i], ys[first + i], columns[i], rows[i]);
  };
  tbb::parallel_for(tbb::blocked_range<Index>(0, x.size(), 1 << 14), [&](const auto& range) {
    constexpr int kTogether = 8;
    Index cell = range.begin();
    for (; cell + kTogether <= range.end(); cell += kTogether)
      find.template operator()<kTogether>(cell);
    for (; cell < range.end(); ++cell) find.template operator()<1>(cell);
  });
  return tiles;
}

void sort_by_tile(const Buffer& tiles, U32 tile_count, U32* numbers) {
  const U32* of_cell = data_of<U32>(tiles);
  const Index cells = tiles.size();
  const Index parts = std::min(tbb::this_task_arena::max_concurrency(), 16);
  // For each part and tile its count, and then where its next cell goes.
  std::vector<U32> places(parts * tile_count);
  const auto for_cells = [&](auto visit) {
    tbb::parallel_for(Index{0}, parts, [&](Index part) {
      U32* own = places.data() + part * tile_count;
      for (Index cell = cells * part / parts, end = cells * (part + 1) / parts; cell < end; ++cell)
        visit(own[of_cell[cell]], static_cast<U32>(cell));
    });
  };
  for_cells([](U32& count, U32 /*cell*/) { ++count; });
  U32 total = 0;
  for (U32 tile = 0; tile < tile_count; ++tile) {
    for (Index part = 0; part < parts; ++part)
      total += std::exchange(places[part * tile_count + tile], total);
  }
  for_cells([numbers](U32& place, U32 cell) { numbers[place++] = cell; });
  for (; total % kBundleLength != 0; ++total) numbers[total] = kernel::kPadding;
}

void find_bounds(const U32* numbers, const Buffer& x, const Buffer& y,
                 kernel::PlaneBounds* bounds) {
  const float* xs = data_of<float>(x);
  const float* ys = data_of<float>(y);
  tbb::parallel_for(Index{0}, (x.size() + kBundleLength - 1) / kBundleLength, [&](Index bundle) {
    kernel::PlaneBounds own;
    const Index end = std::min<Index>(x.size(), (bundle + 1) * kBundleLength);
    for (Index i = bundle * kBundleLength; i < end; ++i) own.add(xs[numbers[i]], ys[numbers[i]]);
    bounds[bundle] = own;
  });
}

}  // namespace sounder::cpu
