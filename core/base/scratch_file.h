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

  /// Gives the offset at which they were put.
  std::uint64_t append(const void* bytes, std::size_t count);
  void read(std::uint64_t offset, void* out, std::size_t count) const;
  /// Makes the file `count` zeros, and maps them into memory. They outlive this object.
  std::shared_ptr<void> map(std::size_t count);

 private:
  [[noreturn]] void fail() const;

  std::string folder_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

/// A scratch file for what could be made again. It takes up to half the free space, and no more
/// once a write has failed.
class SpareFile {
 public:
  bool is_full() const { return room_ == 0U; }
  /// The offset at which they were put, right after the last ones; or nothing.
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
