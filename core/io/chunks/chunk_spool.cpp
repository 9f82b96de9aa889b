#include "core/io/chunks/chunk_spool.h"

#include <algorithm>

#include "core/base/scratch_file.h"

namespace sounder::io {
namespace {

constexpr std::size_t kMostNoted = 1 << 17;
constexpr Index kSpooledAtOnce = 1 << 16;  // values

}  // namespace

struct ChunkSpool::Disk {
  /// Held while appending to `file`.
  std::mutex mutex;
  CacheFile file;
};

ChunkSpool::ChunkSpool() {
  static std::mutex mutex;
  static std::weak_ptr<Disk> shared;
  const std::lock_guard lock(mutex);
  disk_ = shared.lock();
  if (!disk_) shared = disk_ = std::make_shared<Disk>();
}

bool ChunkSpool::note(Index chunk) {
  const std::lock_guard lock(mutex_);
  if (offsets_.contains(chunk)) return true;
  if (offsets_.size() < kMostNoted) offsets_.emplace(chunk, std::nullopt);
  return false;
}

void ChunkSpool::forget(Index chunk) {
  const std::lock_guard lock(mutex_);
  if (const auto own = offsets_.find(chunk); own != offsets_.end() && !own->second)
    offsets_.erase(own);
}

void ChunkSpool::put(Index chunk, const ChunkBytes& values, Index value_size) {
  const Index cells = values.size() / value_size;
  std::vector<std::byte> bytes(std::min(cells, kSpooledAtOnce) * value_size);
  const std::lock_guard appending(disk_->mutex);
  if (disk_->file.is_full() || find(chunk)) return;
  std::optional<std::uint64_t> start;
  for (Index first = 0; first < cells; first += kSpooledAtOnce) {
    const Index count = std::min(kSpooledAtOnce, cells - first);
    values.copy(first, count, bytes.data());
    const std::optional<std::uint64_t> offset =
        disk_->file.append(bytes.data(), count * value_size);
    if (!offset) return;
    if (!start) start = offset;
  }
  const std::lock_guard lock(mutex_);
  offsets_[chunk] = start;
}

std::optional<std::uint64_t> ChunkSpool::find(Index chunk) const {
  const std::lock_guard lock(mutex_);
  const auto own = offsets_.find(chunk);
  return own == offsets_.end() ? std::nullopt : own->second;
}

void ChunkSpool::read(std::uint64_t offset, std::byte* out, Index bytes) const {
  disk_->file.read(offset, out, bytes);
}

}  // namespace sounder::io
