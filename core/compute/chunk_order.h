#pragma once

// The order in which work takes the cells of fields that have chunks, so that each is read once.

#include "core/compute/session.h"
#include "core/data/chunking.h"

namespace sounder {

/// A chunk up to this size is read as one piece, and scanned as one block.
constexpr Index kMostChunkCells = Index{1} << 26;

/// Whether a walk through `cells` in stored order would have more chunks of `fields` open at once
/// than the readers keep inflated.
bool outgrows_readers(const Cells& cells, const std::vector<FieldPtr>& fields);

/// Tiles of up to `limit` cells, or of one chunk if it has no more than `most`.
ChunkTiles tiles_for(const Cells& cells, const std::vector<FieldPtr>& fields, Index limit,
                     Index most);
/// The blocks for a pass that may take its cells in any order.
std::vector<Box> blocks_in_any_order(const BlockStore& store, const Cells& cells,
                                     const std::vector<FieldPtr>& fields);

/// Like `values_of`, but if the values are just a field's, it returns the block store's buffer
/// without copying.
Task<BufferPtr> borrowed_values(Session& session, Cells cells, Expr values);

}  // namespace sounder
