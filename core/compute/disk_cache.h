#pragma once

#include <chrono>
#include <map>

#include "core/base/scratch_file.h"
#include "core/compute/backend.h"

namespace sounder {

/// Keeps computed boxes on disk that memory can't hold and that are costly to compute again and
/// again, such as a mean over time that every step is compared with. One thread.
class DiskCache {
 public:
  /// The box's values in the back end's memory, or null. Throws DataError.
  BufferPtr fetch(const Digest& key, Precision precision, Backend& backend) const;
  /// Reports a box that took `time` to compute. The box is written to disk once it has been
  /// computed twice, and computing has cost more than writing will.
  void offer(const Digest& key, const Buffer& values, std::chrono::duration<double> time);

 private:
  struct Stored {
    std::uint64_t offset;
    Index size;
  };

  /// The seconds that have gone into boxes that aren't stored.
  std::map<Digest, double> spent_;
  std::map<Digest, Stored> stored_;
  CacheFile file_;
};

}  // namespace sounder
