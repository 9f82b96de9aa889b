#pragma once

#include <functional>
#include <span>

#include "core/data/types.h"

namespace sounder::io {

/// Takes the values of a variable in stored order, and gives them back as chunks that are shuffled
/// and deflated as HDF5 would. It does that on all cores, where HDF5 uses one.
class Deflater {
 public:
  static constexpr int kLevel = 1;

  struct Chunk {
    Box cells;
    std::vector<std::byte> bytes;
  };
  /// Is given chunks in stored order.
  using Store = std::function<void(std::span<const Chunk>)>;

  /// `whole` starts at 0, and has cells. Unless it `deflates`, chunks are only padded.
  Deflater(const Box& whole, Index value_size, bool deflates, Store store);

  /// A chunk is a run of cells in stored order: a plane, a part of one, or several small ones.
  const std::vector<Index>& lengths() const { return lengths_; }
  /// After the last value, all chunks have been stored.
  void add(const void* values, Index count);

 private:
  Index value_size_;
  bool deflates_;
  Store store_;
  std::vector<Index> lengths_;
  std::vector<Box> chunks_;
  std::size_t next_ = 0;
  /// The values so far of the next chunk.
  std::vector<std::byte> begun_;
};

}  // namespace sounder::io
