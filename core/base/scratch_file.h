#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace sounder {

/// Room on disk for what doesn't fit in memory, in TMPDIR or /tmp. It has no name, so nothing is
/// left behind however the program ends. Every function throws DataError.
class ScratchFile {
 public:
  ScratchFile();
  ~ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  /// Returns the offset in the file at which the bytes were written.
  std::uint64_t append(const void* bytes, std::size_t count);
  void read(std::uint64_t offset, void* out, std::size_t count) const;
  /// Makes the file `count` zero bytes, and maps it into memory. The mapping may outlive this
  /// object.
  std::shared_ptr<void> map(std::size_t count);

 private:
  [[noreturn]] void fail() const;

  std::string folder_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

/// A scratch file for cached data that could be computed again, so failing to write is no error. It
/// takes up to half the free space, and accepts nothing more once a write has failed.
class CacheFile {
 public:
  bool is_full() const { return room_ == 0U; }
  /// Returns the offset at which the bytes were written, right after the previous ones; or nothing
  /// if they couldn't be stored.
  std::optional<std::uint64_t> append(const void* bytes, std::size_t count);
  /// Throws DataError.
  void read(std::uint64_t offset, void* out, std::size_t count) const {
    file_.value().read(offset, out, count);
  }

 private:
  std::optional<ScratchFile> file_;
  std::optional<std::uint64_t> room_;
};

/// TMPDIR, or /tmp.
std::string scratch_folder();

}  // namespace sounder
