#pragma once

#include <memory>

#include "core/data/types.h"

namespace sounder::netcdf {

/// The filters of HDF5 that can be undone without it, and so on any thread.
enum class Filter : std::uint8_t { fletcher32, shuffle, deflate, zstandard };

/// The bytes of a chunk, on their way from the file to its values.
class ChunkBytes {
 public:
  ChunkBytes() = default;
  /// `size` bytes, which the caller fills.
  ChunkBytes(Index size, Index value_size);

  std::byte* data() const { return bytes_.get(); }
  Index size() const { return size_; }

  /// Undoes one filter, which gives up to `most` bytes. False if they turn out to be damaged.
  [[nodiscard]] bool undo(Filter filter, Index most);
  /// Copies `count` values, from number `first` on.
  void copy(Index first, Index count, std::byte* to) const;

 private:
  bool decompress(Filter filter, Index most);
  bool verify();

  std::unique_ptr<std::byte[]> bytes_;
  Index size_ = 0;
  Index value_size_ = 1;
  /// How far apart the bytes of a value lie, or 0. Values stay shuffled until they are copied.
  Index pitch_ = 0;
};

}  // namespace sounder::netcdf
