#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/io/raw/input_file.h"

namespace sounder::io {

/// Reads anywhere in a gzip file. It keeps the inflater's state at places that it has passed, so
/// that a step back does not start again from the first byte. Any thread. Throws DataError.
class GzipIndex {
 public:
  /// `expected` is the inflated size that the header implies. A file that is plainly too short
  /// for it is refused here, and any other when a read reaches its end.
  GzipIndex(const InputFile& file, std::uint64_t expected);
  ~GzipIndex();

  /// `offset` and `count` are in inflated bytes.
  void read(const InputFile& file, std::uint64_t offset, std::byte* out, std::size_t count);

 private:
  class Inflater;

  void advance(const InputFile& file, std::byte* out, std::uint64_t count);

  std::string path_;
  std::uint64_t expected_;
  std::uint64_t spacing_;
  std::mutex mutex_;
  /// Saved states of the inflater. Number i is at inflated byte i × `spacing_`.
  std::vector<std::unique_ptr<Inflater>> marks_;
  std::unique_ptr<Inflater> current_;
};

}  // namespace sounder::io
