#include "core/io/writers/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "core/base/error.h"
#include "core/base/file_io.h"

namespace sounder::io {

OutputFile::OutputFile(const std::string& target, std::vector<std::string> stale)
    : target_(target),
      staged_(target, std::move(stale)),
      descriptor_(open(staged_.path().c_str(), O_WRONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_with_errno();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::require_space(Index bytes) {
  const bool fits = fallocate(descriptor_, 0, 0, bytes) == 0;
  if (!fits && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) fail_with_errno();
  if (ftruncate(descriptor_, 0) != 0) fail_with_errno();
}

void OutputFile::write_at(Index offset, const void* bytes, Index count) {
  if (!write_fully(descriptor_, offset, bytes, count)) fail_with_errno();
}

void OutputFile::append(std::string_view text) {
  write_at(appended_, text.data(), std::ssize(text));
  appended_ += std::ssize(text);
}

StagedFile& OutputFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_with_errno();
  return staged_;
}

void OutputFile::fail(std::string_view cause) const {
  throw DataError(fmt::format("{}: can't be written: {}", target_, cause));
}

void OutputFile::fail_with_errno() const { fail(std::generic_category().message(errno)); }

std::vector<std::string> companions_of(const std::string& path) {
  return {path + ".aux.xml", path + ".ovr", path + ".msk"};
}

}  // namespace sounder::io
