#pragma once

#include <cstddef>

namespace sounder {

/// What `--memory-limit` is spent on, in bytes. The shares of work and of readers have a floor,
/// below which things would crawl; so a small limit is passed by up to 48 MB.
struct MemoryPlan {
  /// Cached blocks of fields.
  std::size_t fields;
  /// Cached results that no job holds, which make undo and stepping back instant.
  std::size_t results;
  /// What a job holds while it works on one strip, tile or slab.
  std::size_t work;
  /// The inflated chunks that HDF5 or GDAL keep.
  std::size_t readers;
  /// What the user has allowed on the host; 0 for no limit.
  std::size_t limit = 0;

  /// The most that one piece of work may take of the host if it can't be cut smaller. The fields
  /// give way to it.
  std::size_t most_at_once() const;

  static MemoryPlan within(std::size_t limit);
  /// With no limit, for a memory that can hold `fields` and a seventh more.
  static MemoryPlan beside(std::size_t fields);
};

/// Holds the caches of the file libraries, which belong to the whole process, to their share of a
/// limit. Call it before files are read. 0 changes nothing.
void limit_reader_caches(std::size_t memory_limit);
/// That share. Any thread.
std::size_t reader_cache_bytes();

}  // namespace sounder
