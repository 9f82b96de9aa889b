#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "core/io/chunks/chunk_bytes.h"

namespace sounder::io {

/// A compressed chunk is inflated whole, however little of it is wanted. Work that must go across
/// the chunks, such as a search along time through planes, would inflate each over and over once
/// they outgrow memory. This keeps such chunks of one variable inflated in a temporary file. The
/// caller identifies each chunk by a unique number. Any thread.
class ChunkSpool {
 public:
  ChunkSpool();

  /// Notes that a chunk is inflated for a small part of it. Returns whether that has happened
  /// before.
  bool note(Index chunk);
  /// Forgets a chunk that was used up while it was in memory.
  void forget(Index chunk);

  /// Keeps a chunk, if there is room on disk.
  void put(Index chunk, const ChunkBytes& values, Index value_size);
  /// Where it lies on disk, if it does.
  std::optional<std::uint64_t> find(Index chunk) const;
  /// Throws DataError.
  void read(std::uint64_t offset, std::byte* out, Index bytes) const;

 private:
  struct Disk;

  /// Shared by all variables, so that a series of files takes one descriptor.
  std::shared_ptr<Disk> disk_;
  mutable std::mutex mutex_;
  /// The chunks that were noted, and where each lies on disk.
  std::map<Index, std::optional<std::uint64_t>> offsets_;
};

}  // namespace sounder::io
