#include "core/compute/disk_cache.h"

#include <algorithm>

namespace sounder {
namespace {

constexpr double kDiskBytesPerSecond = 100e6;
constexpr std::size_t kMostRemembered = 1 << 16;
constexpr Index kCachedBoxCells = 1 << 19;

/// Values that lie in the file, as one line.
class CachedBoxField final : public Field {
 public:
  CachedBoxField(const CacheFile& file, std::uint64_t offset, Index size, Precision precision)
      : Field({"cached", {{std::make_shared<Axis>(Axis{"cell", size})}}, precision}),
        file_(file),
        offset_(offset) {}

  void read(const Box& box, void* out) const override {
    const std::size_t size = size_of(precision());
    file_.read(offset_ + box[0].begin * size, out, box[0].count * size);
  }

 private:
  const CacheFile& file_;
  std::uint64_t offset_;
};

}  // namespace

BufferPtr DiskCache::fetch(const Digest& key, Precision precision, Backend& backend) const {
  const auto own = stored_.find(key);
  if (own == stored_.end()) return nullptr;
  const CachedBoxField field(file_, own->second.offset, own->second.size, precision);
  const auto values = backend.allocate(element_of(precision), own->second.size);
  backend.load(field, field.grid().whole(), *values, 0);
  return values;
}

void DiskCache::offer(const Digest& key, const Buffer& values, std::chrono::duration<double> time) {
  if (file_.is_full()) return;
  if (spent_.size() == kMostRemembered) spent_.clear();
  const auto [own, is_first] = spent_.try_emplace(key, 0);
  own->second += time.count();
  if (is_first || own->second * kDiskBytesPerSecond < static_cast<double>(values.bytes())) return;
  spent_.erase(own);
  std::vector<std::byte> bytes;
  std::uint64_t start = 0;
  for (Index first = 0; first < values.size(); first += kCachedBoxCells) {
    const Range piece{first, std::min(kCachedBoxCells, values.size() - first)};
    bytes.resize(piece.count * size_of(values.element()));
    values.read(piece, bytes.data());
    const std::optional<std::uint64_t> offset = file_.append(bytes.data(), bytes.size());
    if (!offset) return;
    if (first == 0) start = *offset;
  }
  if (values.size() > 0) stored_[key] = {start, values.size()};
}

}  // namespace sounder
