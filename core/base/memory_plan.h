#pragma once

#include <cstddef>

namespace sounder {

/// How `--memory-limit` is divided, in bytes. `work` and `readers` have a minimum, below which the
/// program would be very slow; so a small limit is exceeded by up to 48 MB.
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

  /// The most host memory that a piece of work may take if it can't be cut smaller. Cached fields
  /// are dropped to make room for it.
  std::size_t most_at_once() const;

  static MemoryPlan within(std::size_t limit);
  /// The plan when the user sets no limit: `fields` bytes of cached fields, and less than a seventh
  /// of that again for results and work.
  static MemoryPlan beside(std::size_t fields);
};

/// Sets the size of the file libraries' caches, which the whole process shares, to the `readers`
/// share of `memory_limit`. Call it before files are read. 0 changes nothing.
void limit_reader_caches(std::size_t memory_limit);
/// The size that `limit_reader_caches` has set, or the default. Any thread.
std::size_t reader_cache_bytes();

}  // namespace sounder
