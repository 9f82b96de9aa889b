#pragma once

#include <string>

namespace sounder {

/// An output that is written beside its target and takes the target's name only when complete,
/// so that a failed run leaves an existing file as it was.
class StagedFile {
 public:
  /// Creates the empty temporary file. Throws DataError.
  explicit StagedFile(std::string target);
  /// Removes the temporary file unless it was committed.
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  /// Where to write.
  const std::string& path() const { return path_; }
  /// Flushes the file to disk and renames it. Throws DataError.
  void commit();

 private:
  [[noreturn]] void fail(int error) const;

  std::string target_;
  std::string path_;
};

}  // namespace sounder
