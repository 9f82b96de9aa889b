#pragma once

#include "core/data/field.h"

namespace sounder {

/// How a field is cut into chunks, each of which costs as much to read in part as whole.
struct Chunking {
  /// A chunk's length along each of the field's axes; empty if the field has no chunks.
  std::vector<Index> lengths;
  /// How many threads may usefully read it at once.
  int readers = 1;

  Index cells() const;
};

/// An interface for fields that are stored in chunks, or that wrap a field which is.
class Chunked {
 public:
  virtual ~Chunked() = default;
  /// Any thread. It doesn't throw: a damaged file is reported when its values are read.
  virtual Chunking chunking() const = 0;
};

Chunking chunking_of(const Field& field);
/// The chunk lengths, along the axes of `grid`, of the largest of `fields` that has chunks. All 1
/// if none has.
std::vector<Index> chunk_lengths(const std::vector<FieldPtr>& fields, const Grid& grid);

/// `box`, grown to the edges of the chunks that it touches, as far as those lie within `bounds`.
Box whole_chunks(const Box& box, const std::vector<Index>& lengths, const Box& bounds);
/// How many cells there are in the chunks that are partly read at one time, when `box` is read in
/// stored order.
Index open_cells(const Box& box, const std::vector<Index>& lengths);
/// As `split_box`, but it cuts at the chunks' edges where it can.
std::vector<Box> split_between_chunks(const Box& box, Index limit,
                                      const std::vector<Index>& lengths);

/// Tiles of whole chunks, for work that can take the cells of a box in any order.
class ChunkTiles {
 public:
  /// A tile has up to `limit` cells, or one chunk. A chunk of more than `most` is cut up.
  ChunkTiles(const Box& box, std::vector<Index> lengths, Index limit, Index most);

  /// Cuts the box, or a part of it, into tiles, in the order of the chunks.
  std::vector<Box> cut(const Box& part) const;

 private:
  std::vector<Index> lengths_;
  /// How long a tile is along each axis.
  std::vector<Index> shape_;
};

}  // namespace sounder
