#include "core/spectral/pixel_array.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/scratch_file.h"

namespace sounder::spectral {
namespace {

constexpr Index kWalkedAtOnce = 1 << 16;

}  // namespace

PixelBytes::PixelBytes(std::size_t count, PixelStorage keeping) {
  if (keeping == PixelStorage::disk && count > 0) {
    start_ = ScratchFile().map(count);
    mapped_ = count;
    return;
  }
  start_ = {std::calloc(count + 1, 1), std::free};
  if (!start_) throw std::bad_alloc();
}

void PixelBytes::rest() const {
  if (mapped_ > 0) madvise(start(), mapped_, MADV_DONTNEED);
}

PixelList pixel_list(const std::vector<Index>& pixels) {
  PixelList list(std::ssize(pixels));
  std::ranges::copy(pixels, list.data());
  return list;
}

Session::Pending PixelWalk::rest() const {
  for (const PixelBytes* array : arrays_) array->rest();
  return session_.pause();
}

Task<bool> PixelWalk::through(Index count, Work work) const {
  for (Index first = 0; first < count; first += kWalkedAtOnce) {
    work({first, std::min(kWalkedAtOnce, count - first)});
    co_await rest();
  }
  co_return true;
}

Task<bool> PixelWalk::through(const PixelList& list, Work work) const {
  for (Index first = 0, end = 0; first < list.size(); first = end) {
    while (end < list.size() && list[end] < list[first] + kWalkedAtOnce) ++end;
    work({first, end - first});
    list.rest();
    co_await rest();
  }
  co_return true;
}

}  // namespace sounder::spectral
