#pragma once

#include <optional>
#include <string>

#include "core/io/chunks/chunk_bytes.h"
#include "core/io/chunks/chunks.h"

namespace sounder::netcdf {

using io::ChunkBytes;
using io::Chunks;
using io::Filter;

/// How a variable's chunks are stored.
struct Packing {
  /// In the order in which they were applied. Not set if only HDF5 can undo them.
  std::optional<std::vector<Filter>> filters;
  /// The bytes of each value are in the other order than this machine's.
  bool swapped = false;
  /// Whether it pays to ask HDF5 only where a chunk lies, and to read it without the lock.
  bool addressable = false;
};

/// A chunk as it lies in the file.
struct StoredChunk {
  /// The stored bytes; not yet read if `address` is set.
  ChunkBytes bytes;
  std::optional<std::uint64_t> address;
  Index size = 0;
  /// A bit for each filter that wasn't applied to it.
  std::uint32_t skipped = 0;
};

/// A variable's chunks as they lie in the file, which only HDF5 gives. It needs the netcdf-c lock
/// for all its life, and the file open in netcdf-c, whose metadata HDF5 then shares.
class StoredChunks {
 public:
  StoredChunks(const std::string& location, const std::string& variable);
  ~StoredChunks();
  StoredChunks(const StoredChunks&) = delete;
  StoredChunks& operator=(const StoredChunks&) = delete;

  /// What was written along each axis, which may be less than an unlimited dimension has.
  std::vector<Index> sizes() const;
  /// None if the values are of an unusual type, or aren't cut as `chunks` says.
  std::optional<Packing> packing(const Chunks& chunks) const;
  /// None if it was never written, or is too large to be true.
  std::optional<StoredChunk> find(const Chunks& chunks, const Box& chunk, bool by_address) const;
  /// Its values as HDF5 gives them, but in the file's byte order. None if HDF5 fails.
  std::optional<ChunkBytes> values(const Chunks& chunks, const Box& chunk) const;

 private:
  std::int64_t file_;
  std::int64_t variable_;
};

}  // namespace sounder::netcdf
