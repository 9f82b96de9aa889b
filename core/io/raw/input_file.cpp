#include "core/io/raw/input_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "core/base/error.h"
#include "core/base/file_io.h"
#include "core/io/encoding.h"

namespace sounder::io {
namespace {

[[noreturn]] void refuse_for(const std::string& path, int error) {
  refuse(path, std::generic_category().message(error));
}

}  // namespace

void refuse(std::string_view path, std::string_view cause) {
  throw DataError(to_utf8(fmt::format("{}: {}", path, cause)));
}

void refuse_cut(std::string_view path, std::uint64_t expected, std::uint64_t actual) {
  refuse(path,
         fmt::format("the file is cut short: expected {} bytes, but it has {}", expected, actual));
}

InputFile::InputFile(const std::string& path) : InputFile(path, path) {}

InputFile::InputFile(const KnownFile& known) : InputFile(known.path, known.location) {
  if (size() < known.stamp.size) refuse_cut(path_, known.stamp.size, size());
  if (stamp_ != known.stamp) refuse(path_, "the file has changed since it was opened; reopen it");
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
InputFile::InputFile(std::string path, const std::string& location)
    : path_(std::move(path)),
      descriptor_(open(location.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) refuse_for(path_, errno);
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    refuse(path_, S_ISDIR(status.st_mode) ? "this is a directory, not a file"
                                          : "this is not a regular file");
  }
  stamp_ = {status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size),
            static_cast<std::uint64_t>(status.st_mtim.tv_sec) * 1'000'000'000 +
                static_cast<std::uint64_t>(status.st_mtim.tv_nsec)};
}

InputFile::~InputFile() { close(descriptor_); }

KnownFile InputFile::known() const {
  std::error_code error;
  std::string location = std::filesystem::canonical(path_, error);
  if (error) refuse(path_, error.message());
  return {path_, std::move(location), stamp_};
}

void InputFile::read(std::uint64_t offset, void* out, std::size_t count) const {
  const ReadResult result = read_fully(descriptor_, offset, out, count);
  if (result == ReadResult::failed) refuse_for(path_, errno);
  if (result == ReadResult::cut_short)
    refuse_cut(path_, offset + count, lseek(descriptor_, 0, SEEK_END));
}

std::string InputFile::head(std::size_t count) const {
  std::string bytes(std::min<std::uint64_t>(count, size()), '\0');
  read(0, bytes.data(), bytes.size());
  return bytes;
}

}  // namespace sounder::io
