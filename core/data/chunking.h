#pragma once

#include "core/data/field.h"

namespace sounder {

/// How a field is cut into chunks, each of which costs as much to read in part as whole.
struct Chunking {
  /// Along each of its axes; none if it has no chunks.
  std::vector<Index> lengths;
  /// How many threads may usefully read it at once.
  int readers = 1;

  Index cells() const;
};

/// A second base for the fields that have chunks, or that pass on those of another.
class Chunked {
 public:
  virtual ~Chunked() = default;
  /// Any thread. It doesn't throw: a read tells what is wrong with the file.
  virtual Chunking chunking() const = 0;
};

Chunking chunking_of(const Field& field);
/// The chunks of the largest of `fields` that has any, along the axes of `grid`; else ones.
std::vector<Index> chunk_lengths(const std::vector<FieldPtr>& fields, const Grid& grid);

/// `box`, grown to the edges of the chunks that it touches, as far as those lie within `bounds`.
Box whole_chunks(const Box& box, const std::vector<Index>& lengths, const Box& bounds);
/// The cells of the chunks that a walk through `box` in stored order has begun and not finished.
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
