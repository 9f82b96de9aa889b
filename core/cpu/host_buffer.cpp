#include "core/cpu/host_buffer.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

namespace sounder::cpu {
namespace {

/// From this size on, buffers are mapped on their own in huge pages: fewer faults and TLB misses,
/// and the memory returns to the system when they go.
constexpr std::size_t kMappedBytes = 4 << 20;

}  // namespace

HostBuffer::HostBuffer(Element element, Index size) : Buffer(element, size) {
  if (size > (Index{1} << 56)) throw std::bad_alloc();
  if (bytes() < kMappedBytes) {
    data_ = std::calloc(bytes() + 1, 1);
    if (data_ == nullptr) throw std::bad_alloc();
    return;
  }
  data_ = mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data_ == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  madvise(data_, bytes(), MADV_HUGEPAGE);
}

HostBuffer::~HostBuffer() {
  if (bytes() < kMappedBytes) {
    std::free(data_);
  } else {
    munmap(data_, bytes());
  }
}

void HostBuffer::read(Range elements, void* out) const {
  const std::size_t size = size_of(element());
  if (elements.count > 0)
    std::memcpy(out, as<char>() + elements.begin * size, elements.count * size);
}

}  // namespace sounder::cpu
