#include "core/compute/drag/sorted_copy.h"

namespace sounder {
namespace {

struct SortedCopy {
  BufferPtr values;
  std::size_t blocks_done = 0;
  Index cells_done = 0;
};

Digest key_of_copy(const PlaneIndex& index, const Field& field) {
  return Digest::of("sorted copy", index.id(), field.id());
}

}  // namespace

BufferPtr find_sorted_copy(Session& session, const PlaneIndex& index, const Field& field) {
  const auto copy = std::static_pointer_cast<SortedCopy>(
      session.blocks().cache().find(key_of_copy(index, field)));
  return copy && copy->blocks_done == index.block_count() ? copy->values : nullptr;
}

Task<bool> make_sorted_copy(Session& session, const PlaneIndex& index, FieldPtr field) {
  Cache& cache = session.blocks().cache();
  const Digest key = key_of_copy(index, *field);
  const std::size_t cell_bytes = size_of(field->precision());
  auto copy = std::static_pointer_cast<SortedCopy>(cache.find(key));
  if (!copy) {
    const Index cells = index.bundle_count() * index.bundle_length();
    cache.make_room(cells * cell_bytes);
    copy = std::make_shared<SortedCopy>();
    copy->values = session.backend().allocate(element_of(field->precision()), cells);
    cache.insert(key, copy, cells * cell_bytes);
  }
  while (copy->blocks_done < index.block_count()) {
    const kernel::Picks picks = index.picks_of_block(copy->blocks_done);
    co_await index.gather(session, field, copy->blocks_done, picks,
                          data_of<char>(copy->values) + copy->cells_done * cell_bytes);
    ++copy->blocks_done;
    copy->cells_done += picks.cells();
    co_await session.pause();
  }
  co_return true;
}

}  // namespace sounder
