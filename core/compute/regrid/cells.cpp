#include "core/compute/regrid/cells.h"

#include <algorithm>

#include "core/compute/boxes.h"

namespace sounder {
namespace {

/// One more pass costs about as much as reading this many cells.
constexpr Index kCellsOfAPass = 1 << 12;

template <class T>
BufferPtr upload_table(Backend& backend, Element element, const std::vector<T>& table) {
  const T none{};
  return backend.upload(element, std::max<Index>(std::ssize(table), 1),
                        table.empty() ? &none : table.data());
}

/// The box of one cell, at a flat index.
Box cell_at(Index index, Box whole) {
  for (std::size_t d = whole.size(); d-- > 0;) {
    const Index size = whole[d].count;
    whole[d] = {index % size, 1};
    index /= size;
  }
  return whole;
}

Box enclosing(Box box, const Box& other) {
  for (std::size_t d = 0; d < box.size(); ++d) {
    const Index begin = std::min(box[d].begin, other[d].begin);
    box[d] = {begin, std::max(box[d].end(), other[d].end()) - begin};
  }
  return box;
}

/// A run of consecutive scattered cells, which are read together.
struct CellGroup {
  Box box;
  std::vector<kernel::I64> offsets;
};

CellGroup group_from(const ScatteredCells& cells, std::size_t start, Index most_cells) {
  const Box all = cells.grid.whole();
  const Box whole(all.begin() + static_cast<Index>(cells.first),
                  all.begin() + static_cast<Index>(cells.first + cells.rank));
  const Index others = cells.lines().outer * cells.lines().inner;
  const bool has_planes = cells.rank > 0 && cells.grid.axes[cells.first]->role > Role::y &&
                          !cells.grid.axes[cells.first]->is_mesh;
  CellGroup group{cell_at(cells.indices[start], whole), {}};
  std::size_t end = start + 1;
  for (; end < cells.indices.size(); ++end) {
    Box grown = enclosing(group.box, cell_at(cells.indices[end], whole));
    const Index waste = (cell_count(grown) - cell_count(group.box) - 1) * others;
    if (cell_count(grown) * others > most_cells ||
        (has_planes && grown[0] != group.box[0] && waste > kCellsOfAPass))
      break;
    group.box = std::move(grown);
  }
  for (std::size_t n = start; n < end; ++n)
    group.offsets.push_back(offset_of(cell_at(cells.indices[n], whole), group.box));
  return group;
}

}  // namespace

UploadedWeights::UploadedWeights(Backend& backend, const SparseWeights& weights)
    : starts_(upload_table(backend, Element::count, weights.starts)),
      sources_(upload_table(backend, Element::count, weights.sources)),
      values_(upload_table(backend, Element::f64, weights.values)) {}

void run_blend(Session& session, const Buffer& in, const kernel::Lines& from, const Buffer& out,
               Index offset, const kernel::Lines& to, const UploadedWeights& along,
               const UploadedWeights& across, kernel::Needs needs) {
  with_type(precision_of(in), [&]<class T>(T) {
    run(session,
        kernel::Blend<T>{data_of<T>(in), from, data_of<T>(out) + offset, to, along.for_kernel(),
                         across.for_kernel(), needs},
        to);
  });
}

kernel::Lines ScatteredCells::lines() const {
  const auto at = box.begin() + static_cast<Index>(first);
  return {cell_count({box.begin(), at}), std::ssize(indices),
          cell_count({at + static_cast<Index>(rank), box.end()})};
}

Task<BufferPtr> read_scattered(Session& session, Expr values, ScatteredCells cells) {
  const kernel::Lines to = cells.lines();
  BufferPtr out;
  for (std::size_t done = 0; done < cells.indices.size();) {
    const CellGroup group = group_from(cells, done, session.part_cells(2 * sizeof(double)));
    const Index count = std::ssize(group.offsets);
    std::ranges::copy(group.box, cells.box.begin() + static_cast<Index>(cells.first));
    const BufferPtr in = co_await values_of(session, values, cells.grid, cells.box);
    if (count == to.length && cell_count(group.box) == count) co_return in;
    if (!out) out = session.backend().allocate(in->element(), to.size());
    const BufferPtr table = upload_table(session.backend(), Element::count, group.offsets);
    with_type(values->precision, [&]<class T>(T) {
      run(session,
          kernel::Pick<T>{data_of<T>(*in), to.of_length(cell_count(group.box)),
                          data_of<T>(*out) + done * to.inner, to, data_of<kernel::I64>(*table)},
          to.of_length(count));
    });
    done += count;
  }
  co_return out;
}

bool Pieces::halve() {
  Box first = current();
  const auto range = std::ranges::find_if(first, [](const Range& own) { return own.count > 1; });
  if (range == first.end()) return false;
  const Index half = range->count / 2;
  left_.back()[range - first.begin()] = {range->begin + half, range->count - half};
  range->count = half;
  left_.push_back(std::move(first));
  return true;
}

void Pieces::next() {
  offset_ += cell_count(current());
  left_.pop_back();
}

}  // namespace sounder
