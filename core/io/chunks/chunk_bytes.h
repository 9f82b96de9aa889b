#pragma once

#include <memory>

#include "core/data/types.h"

namespace sounder::io {

/// What may have been done to a chunk's bytes. `deflate` has zlib's wrapping, and `lz4` starts with
/// its plain size, as numcodecs writes it.
enum class Filter : std::uint8_t {
  fletcher32,
  crc32c,
  shuffle,
  deflate,
  gzip,
  zstandard,
  blosc,
  lz4
};

/// The bytes of a chunk, on their way from the file to its values.
class ChunkBytes {
 public:
  ChunkBytes() = default;
  /// `size` bytes, which the caller fills.
  ChunkBytes(Index size, Index value_size);
  /// Stands for `size` bytes that repeat one value, and holds only that.
  static ChunkBytes repeating(const void* value, Index size, Index value_size);

  std::byte* data() const { return bytes_.get(); }
  Index size() const { return size_; }

  /// Undoes one filter, which gives up to `most` bytes. False if they turn out to be damaged.
  [[nodiscard]] bool undo(Filter filter, Index most);
  /// Copies `count` values, from number `first` on.
  void copy(Index first, Index count, std::byte* to) const;

 private:
  bool decompress(Filter filter, Index most);
  bool verify_fletcher();
  bool verify_crc();

  std::unique_ptr<std::byte[]> bytes_;
  Index size_ = 0;
  Index value_size_ = 1;
  /// How far apart the bytes of a value lie, or 0. Values stay shuffled until they are copied.
  Index pitch_ = 0;
  bool repeats_ = false;
};

}  // namespace sounder::io
