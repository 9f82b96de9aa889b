#pragma once

#include <string_view>

#include "core/base/staged_file.h"
#include "core/data/types.h"

namespace sounder::io {

/// A staged file that is open for writing. Every function throws DataError.
class OutputFile {
 public:
  /// `stale` as for StagedFile.
  explicit OutputFile(const std::string& target, std::vector<std::string> stale = {});
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Absolute, so that no library takes it for a URL.
  const std::string& location() const { return staged_.path(); }
  /// Fails now, and not after the work, if the disk has no room for that many bytes.
  void require_space(Index bytes);
  void write_at(Index offset, const void* bytes, Index count);
  void append(std::string_view text);
  /// Ends the writing, and gives the file to commit.
  StagedFile& close();
  void commit() { close().commit(); }

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  [[noreturn]] void fail_with_errno() const;

  std::string target_;
  StagedFile staged_;
  int descriptor_;
  Index appended_ = 0;
};

/// What GDAL keeps beside a raster: its statistics, overviews and mask, and a position that
/// overrides the file's own. They would be taken for those of a new file of that name.
std::vector<std::string> companions_of(const std::string& path);

}  // namespace sounder::io
