#include "core/base/file_io.h"

#include <unistd.h>

#include <cerrno>

namespace sounder {

ReadResult read_fully(int descriptor, std::uint64_t offset, void* out, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = pread(descriptor, static_cast<char*>(out) + done, count - done,
                              static_cast<off_t>(offset + done));
    if (got == 0) return ReadResult::cut_short;
    if (got < 0 && errno != EINTR) return ReadResult::failed;
    if (got > 0) done += got;
  }
  return ReadResult::whole;
}

bool write_fully(int descriptor, std::uint64_t offset, const void* bytes, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t put = pwrite(descriptor, static_cast<const char*>(bytes) + done, count - done,
                               static_cast<off_t>(offset + done));
    if (put < 0 && errno != EINTR) return false;
    if (put > 0) done += put;
  }
  return true;
}

}  // namespace sounder
