#include "core/compute/block_store.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/compute/boxes.h"
#include "core/compute/chunk_order.h"
#include "core/compute/computed_field.h"
#include "core/compute/readers.h"

namespace sounder {
namespace {

constexpr Index kPieceCells = Index{1} << 22;
constexpr Index kLeastBlockCells = 4096;

/// The caches of this thread's block stores, for `drop_cached_blocks`. A store is made, used and
/// destroyed on one thread.
thread_local std::vector<Cache*> own_caches;

Digest key_of(const Field& field, const Box& box) { return box_key(Digest::of(field.id()), box); }

/// A compressed file may have to inflate every plane that a box touches, however few of its cells
/// are wanted. So a profile or a section is read a few planes at a time.
Index piece_cells(const Field& field, const Box& box) {
  if (box.size() < 3) return kPieceCells;
  const Box whole = field.grid().whole();
  const Index wanted = cell_count({box.end() - 2, box.end()});
  const Index plane = cell_count({whole.end() - 2, whole.end()});
  return std::min(kPieceCells, wanted * std::max<Index>(1, kPieceCells / plane));
}

/// A piece takes whole chunks where it can.
std::vector<Box> pieces_of(const Field& field, const Box& box) {
  Index limit = piece_cells(field, box);
  const std::vector<Index> lengths = chunking_of(field).lengths;
  const auto slowest = std::ranges::find_if(box, [](const Range& own) { return own.count > 1; });
  if (lengths.empty() || slowest == box.end()) return split_box(box, limit);
  const Index length = std::min(lengths[slowest - box.begin()], slowest->count);
  const Index layer = cell_count(box) / slowest->count * length;
  if (length > 1 && layer <= kMostChunkCells) limit = std::max(limit, layer);
  return split_between_chunks(box, limit, lengths);
}

/// A large plane of a stack is kept as the field that is pinned there, so that `data` at its third
/// band and `b3` share their blocks. The block's one index along the stack needs no address.
bool is_in_large_plane(const Field& field, const Box& box) {
  const std::vector<AxisPtr>& axes = field.grid().axes;
  return box.size() == 3 && box[0].count == 1 && axes[1]->size * axes[2]->size > kPieceCells &&
         !field.is_computed();
}

/// The first of split_box's boxes.
Box first_block(Box box, Index limit) {
  for (Range& range : box) {
    const Index cells = cell_count(box);
    if (cells > limit) range.count = std::max<Index>(1, limit / (cells / range.count));
  }
  return box;
}

}  // namespace

kernel::Addressing Resident::address(const Grid& grid, const Box& block) const {
  std::vector<Index> strides(box.size(), 1);
  for (std::size_t d = box.size(); d-- > 1;) strides[d - 1] = strides[d] * box[d].count;

  struct Run {
    Index period, steps, stride;
  };
  std::vector<Run> runs;
  Index start = 0;
  Index period = 1;
  for (std::size_t d = block.size(); d-- > 0; period *= block[d].count) {
    const auto own = field->grid().position(grid.axes[d]->name);
    if (!own) continue;
    start += (block[d].begin - box[*own].begin) * strides[*own];
    if (block[d].count == 1) continue;
    if (!runs.empty() && runs.back().period * runs.back().steps == period &&
        runs.back().stride * runs.back().steps == strides[*own]) {
      runs.back().steps *= block[d].count;
    } else {
      runs.push_back({period, block[d].count, strides[*own]});
    }
  }
  if (runs.size() > kernel::Addressing::kMostTerms) {
    throw UsageError(fmt::format("{} has more than {} axes in another order than the other fields",
                                 field->name(), kernel::Addressing::kMostTerms));
  }

  kernel::Addressing addressing{};
  addressing.data = static_cast<const char*>(buffer->data()) + start * size_of(buffer->element());
  addressing.dense = runs.size() == 1 && runs[0].stride == 1 && runs[0].steps == period;
  for (const Run& run : runs) {
    addressing.terms[addressing.term_count++] = {kernel::make_divisor(run.period),
                                                 kernel::make_divisor(run.steps),
                                                 static_cast<kernel::U32>(run.stride)};
  }
  return addressing;
}

Box footprint(const Field& field, const Grid& grid, const Box& block) {
  Box box;
  for (const AxisPtr& axis : field.grid().axes)
    box.push_back(block[grid.position(axis->name).value()]);
  return box;
}

BlockStore::BlockStore(Backend& backend, std::size_t budget)
    : backend_(backend), cache_(budget), readers_(std::make_unique<Readers>(backend)) {
  own_caches.push_back(&cache_);
}

BlockStore::~BlockStore() { std::erase(own_caches, &cache_); }

bool drop_cached_blocks(std::size_t bytes) {
  return std::ranges::any_of(own_caches, [&](Cache* cache) {
    const std::size_t used = cache->used();
    cache->make_room(cache->budget() - std::min(used, cache->budget()) + bytes);
    return cache->used() < used;
  });
}

std::vector<Box> BlockStore::split(const Cells& cells, const std::vector<FieldPtr>& fields) const {
  // Powers of two, and the same for up to four floats, so that the blocks of most passes coincide.
  constexpr std::size_t kLeastCellBytes = 16;
  // Some fields are computed in whole lines. If a pass takes less than 1 / kMostWaste of such a
  // line, cutting the field finer would compute it over and over for the neighbouring passes.
  constexpr Index kMostWaste = 64;
  const std::size_t share = budget() / 4;
  Index block_cells = backend_.block_cells();
  while (block_cells > kLeastBlockCells && block_cells * kLeastCellBytes > share) block_cells /= 2;
  const auto bytes_for = [&](Index limit) {
    const Box block = first_block(cells.box, limit);
    std::size_t bytes = 0;
    for (const FieldPtr& field : fields) {
      const Box all = footprint(*field, cells.grid, cells.box);
      const Box part = footprint(*field, cells.grid, block);
      const bool wasteful = cell_count(extent(*field, all)) / kMostWaste > cell_count(all);
      bytes += size_of(field->precision()) * cell_count(wasteful ? part : extent(*field, part));
    }
    return bytes;
  };
  // One chunk is one block, since cutting it up would leave all but one reader waiting.
  const Index count = cell_count(cells.box);
  if (count > block_cells && count <= kMostChunkCells && bytes_for(count) <= share / 2 &&
      std::ranges::none_of(fields, &Field::is_computed) &&
      std::ranges::equal(cells.box, chunk_lengths(fields, cells.grid), std::less_equal(),
                         &Range::count))
    return {cells.box};
  if (bytes_for(block_cells) > share) {
    const std::size_t enough = std::max(share, 2 * bytes_for(kLeastBlockCells));
    while (bytes_for(block_cells) > enough) block_cells /= 2;
  }
  return split_box(cells.box, block_cells);
}

Box BlockStore::extent(const Field& field, const Box& box) const {
  if (!field.is_computed()) return box;
  return cover(field, box, static_cast<Index>(budget() / 8 / size_of(field.precision())));
}

std::shared_ptr<Resident> BlockStore::find(const Field& field, const Box& box) {
  if (auto exact = cache_.find(key_of(field, box)))
    return std::static_pointer_cast<Resident>(exact);
  for (auto [at, end] = residents_.equal_range(field.id()); at != end; ++at) {
    auto other = at->second.lock();
    if (!other || other->state != Resident::State::whole || !lies_in(box, other->box)) continue;
    cache_.find(key_of(field, other->box));  // marks it as used
    return other;
  }
  if (!is_in_large_plane(field, box)) return nullptr;
  const FieldPtr unowned(FieldPtr(), &field);
  return find(*pinned_field(unowned, 0, box[0].begin), {box[1], box[2]});
}

std::shared_ptr<Resident> BlockStore::acquire(const FieldPtr& field, const Box& box) {
  if (auto found = find(*field, box)) return found;
  if (is_in_large_plane(*field, box))
    return acquire(pinned_field(field, 0, box[0].begin), {box[1], box[2]});
  cache_.make_room(cell_count(box) * size_of(field->precision()));
  auto resident =
      keep(field, box, backend_.allocate(element_of(field->precision()), cell_count(box)));
  resident->unread = pieces_of(*field, box);
  std::reverse(resident->unread.begin(), resident->unread.end());
  if (!resident->unread.empty()) resident->state = Resident::State::unread;
  return resident;
}

std::shared_ptr<Resident> BlockStore::adopt(const FieldPtr& field, const Box& box,
                                            const BufferPtr& values) {
  if (values->size() != cell_count(box) || values->element() != element_of(field->precision())) {
    throw std::logic_error(field->name() + " was computed in another size or type than it has");
  }
  // The cast is safe: no piece is unread, so nothing writes to the buffer.
  return keep(field, box, std::const_pointer_cast<Buffer>(values));
}

void BlockStore::demote(const Resident& resident) {
  cache_.demote(key_of(*resident.field, resident.box));
}

std::shared_ptr<Resident> BlockStore::keep(const FieldPtr& field, const Box& box,
                                           std::shared_ptr<Buffer> buffer) {
  std::erase_if(residents_, [](const auto& entry) { return entry.second.expired(); });
  auto kept = std::make_shared<Resident>();
  kept->field = field;
  kept->box = box;
  kept->buffer = std::move(buffer);
  cache_.insert(key_of(*field, box), kept, kept->buffer->bytes());
  residents_.emplace(field->id(), kept);
  return kept;
}

}  // namespace sounder
