#pragma once

#include <map>

#include "core/io/chunks/chunk_reader.h"
#include "core/io/zarr/array.h"
#include "core/io/zarr/store.h"

namespace sounder::zarr {

/// The chunks of one array. Numbers come in C order, in the array's own byte order; 16-bit floats
/// come as this machine's floats. Texts come as they were stored.
class ArrayChunks final : public io::ChunkSource {
 public:
  /// `prefix` is "" or ends in a slash. `fill` is for chunks that were never written.
  ArrayChunks(std::shared_ptr<const Store> store, std::string prefix, std::string name, Array array,
              io::Exact fill);

  /// The shape and the size of values of the chunks that `find` loads.
  io::Chunks layout() const;
  bool is_swapped() const;
  std::vector<Load> find(std::span<const Box> chunks) override;

 private:
  /// For each chunk of a shard its first byte and its length; none if the shard is absent.
  const std::vector<std::uint64_t>& index_of(const std::string& shard, const Box& chunk);
  Load find_in_shard(const Box& chunk);
  /// Loads the range `bytes` of the item, or the whole item if no range is given.
  io::ChunkBytes load(const std::string& key, std::optional<Range> bytes, const Box& chunk) const;
  io::ChunkBytes unwritten() const;
  io::ChunkBytes in_c_order(const io::ChunkBytes& stored) const;
  [[noreturn]] void refuse(const Box& chunk, std::string_view fault) const;

  std::shared_ptr<const Store> store_;
  std::string prefix_;
  std::string name_;
  Array array_;
  io::Exact fill_;
  /// The indices of the shards that were used last.
  std::map<std::string, std::vector<std::uint64_t>> indices_;
  std::size_t index_words_ = 0;
};

}  // namespace sounder::zarr
