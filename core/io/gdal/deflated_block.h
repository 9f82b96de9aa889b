#pragma once

#include <memory>
#include <span>

#include "core/data/types.h"

namespace sounder::gdal {

/// Uninitialised bytes, in huge pages if they are many: faulting in small ones takes a third as
/// long as inflating into them.
std::shared_ptr<std::byte[]> tile_buffer(std::size_t bytes);

/// A deflated tile or strip of a TIFF, inflated. GDAL could do that, but it passes damage that
/// lengthens a block, and it goes through the whole block for each band.
class DeflatedBlock {
 public:
  struct Shape {
    /// The block's size as stored, including any part beyond the image's edge.
    Index rows;
    Index columns;
    Index bands;
    /// In bytes.
    Index value_size;
    /// 1: none. 2: differences of values. 3: differences of the bytes of floats.
    int predictor;
    bool big_endian;
  };

  /// Only the first `rows` and `columns` lie in the image. Throws DataError with the cause alone.
  DeflatedBlock(std::span<const std::byte> stored, const Shape& shape, Index rows, Index columns);

  /// Writes the values of each of `bands` to its plane, row after row.
  void separate(std::span<const Index> bands, std::span<std::byte* const> planes) const;

 private:
  Shape shape_;
  Index rows_;
  Index columns_;
  std::shared_ptr<std::byte[]> values_;
};

}  // namespace sounder::gdal
