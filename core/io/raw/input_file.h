#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sounder::io {

/// Throws DataError, as "path: cause".
[[noreturn]] void refuse(std::string_view path, std::string_view cause);
/// Refuses a file that is shorter than its header implies, giving both sizes in bytes.
[[noreturn]] void refuse_cut(std::string_view path, std::uint64_t expected, std::uint64_t actual);

/// Tells one state of one file from any other.
struct FileStamp {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  /// In nanoseconds.
  std::uint64_t modified = 0;

  bool same_file(const FileStamp& other) const {
    return device == other.device && inode == other.inode;
  }
  bool operator==(const FileStamp&) const = default;
};

/// A file as it was when its metadata were read. It holds no descriptor, so that a series may
/// have any number of files.
struct KnownFile {
  /// As the user gave it, for messages.
  std::string path;
  /// Absolute and free of links, so that it can't be taken for a URL or follow the working folder.
  std::string location;
  FileStamp stamp;
};

/// A regular file, open for reading. Any thread. Every function throws DataError.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  /// Opens a file again, unless it has changed: old metadata would misread new contents.
  explicit InputFile(const KnownFile& known);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  std::uint64_t size() const { return stamp_.size; }
  KnownFile known() const;
  /// Reads exactly `count` bytes.
  void read(std::uint64_t offset, void* out, std::size_t count) const;
  /// The first `count` bytes, or all if there are fewer.
  std::string head(std::size_t count) const;

 private:
  InputFile(std::string path, const std::string& location);

  std::string path_;
  int descriptor_;
  FileStamp stamp_;
};

}  // namespace sounder::io
