#include "core/base/scratch_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "core/base/error.h"
#include "core/base/file_io.h"

namespace sounder {

std::string scratch_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

ScratchFile::ScratchFile() : folder_(scratch_folder()) {
  std::string path = folder_ + "/sounder-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail();
  unlink(path.c_str());
}

ScratchFile::~ScratchFile() { close(descriptor_); }

std::uint64_t ScratchFile::append(const void* bytes, std::size_t count) {
  if (!write_fully(descriptor_, size_, bytes, count)) fail();
  return std::exchange(size_, size_ + count);
}

void ScratchFile::read(std::uint64_t offset, void* out, std::size_t count) const {
  const ReadResult result = read_fully(descriptor_, offset, out, count);
  if (result == ReadResult::cut_short) errno = EIO;
  if (result != ReadResult::whole) fail();
}

std::shared_ptr<void> ScratchFile::map(std::size_t count) {
  // Reserves the space now, since writing to a mapping on a full disk ends the program with a
  // signal.
  errno = posix_fallocate(descriptor_, 0, static_cast<off_t>(count));
  if (errno != 0) fail();
  void* start = mmap(nullptr, count, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
  if (start == MAP_FAILED) fail();  // NOLINT(performance-no-int-to-ptr)
  size_ = count;
  return {start, [count](void* own) { munmap(own, count); }};
}

void ScratchFile::fail() const {
  throw DataError(fmt::format("{}: can't keep a temporary file there: {}. TMPDIR names the folder.",
                              folder_, std::generic_category().message(errno)));
}

std::optional<std::uint64_t> CacheFile::append(const void* bytes, std::size_t count) {
  if (!room_) {
    std::error_code unknown;
    const std::uintmax_t free = std::filesystem::space(scratch_folder(), unknown).available;
    room_ = unknown ? 0 : free / 2;
  }
  const std::uint64_t room = std::exchange(*room_, 0);
  if (count > room) return std::nullopt;
  try {
    if (!file_) file_.emplace();
    const std::uint64_t offset = file_->append(bytes, count);
    room_ = room - count;
    return offset;
  } catch (const DataError&) {
    return std::nullopt;
  }
}

}  // namespace sounder
