#include "core/compute/chunk_order.h"

#include <algorithm>

#include "core/base/memory_plan.h"

namespace sounder {
namespace {

/// A GPU's blocks are larger than this, but they are filled in pieces of this size, which must not
/// cut chunks.
constexpr Index kMostTileCells = Index{1} << 22;

}  // namespace

bool outgrows_readers(const Cells& cells, const std::vector<FieldPtr>& fields) {
  std::size_t bytes = 0;
  for (const FieldPtr& field : fields) {
    const Chunking own = field->is_computed() ? Chunking() : chunking_of(*field);
    if (own.lengths.empty()) continue;
    const Box box = footprint(*field, cells.grid, cells.box);
    bytes += size_of(field->precision()) * open_cells(box, own.lengths);
  }
  // The readers are ahead by a layer of chunks or two.
  return bytes > reader_cache_bytes() / 4;
}

ChunkTiles tiles_for(const Cells& cells, const std::vector<FieldPtr>& fields, Index limit,
                     Index most) {
  std::vector<Index> lengths = chunk_lengths(fields, cells.grid);
  if (std::ranges::any_of(lengths, [](Index length) { return length > 1; }))
    limit = std::min(limit, kMostTileCells);
  return {cells.box, std::move(lengths), limit, std::max(limit, std::min(most, kMostChunkCells))};
}

std::vector<Box> blocks_in_any_order(const BlockStore& store, const Cells& cells,
                                     const std::vector<FieldPtr>& fields) {
  // Blocks in stored order hold whole planes, which other passes then find in memory.
  std::vector<Box> blocks = store.split(cells, fields);
  if (blocks.empty()) return blocks;
  const Index limit = cell_count(blocks[0]);
  std::vector<FieldPtr> computed;
  std::ranges::copy_if(fields, std::back_inserter(computed), &Field::is_computed);
  if (!computed.empty())
    return split_between_chunks(cells.box, limit, chunk_lengths(computed, cells.grid));
  if (!outgrows_readers(cells, fields)) return blocks;
  blocks.clear();
  for (const Box& tile : tiles_for(cells, fields, limit, kMostChunkCells).cut(cells.box)) {
    for (Box& block : store.split({cells.grid, tile, nullptr}, fields))
      blocks.push_back(std::move(block));
  }
  return blocks;
}

Task<BufferPtr> borrowed_values(Session& session, Cells cells, Expr values) {
  const Node* node = values.get();
  while (node->kind == Node::Kind::view) node = node->operands[0].get();
  const auto name_of = [](const AxisPtr& axis) -> const std::string& { return axis->name; };
  const bool is_plain =
      node->kind == Node::Kind::field && !cells.filter &&
      node->field->precision() == values->precision &&
      std::ranges::equal(node->grid.axes, cells.grid.axes, {}, name_of, name_of) &&
      session.blocks().split(cells, {node->field}).size() == 1;
  if (is_plain) {
    const auto resident = co_await session.resident(node->field, cells.box);
    // The pointer holds the resident, so that the store goes on counting its bytes.
    if (resident->box == cells.box) co_return BufferPtr(resident, resident->buffer.get());
  }
  const auto pending = session.ask_once(Request::values(cells, values));
  const Result result = co_await pending;
  co_return result.buffer;
}

}  // namespace sounder
