#include "core/io/writers/deflater.h"

#include <libdeflate.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <memory>

#include "core/data/grid.h"

namespace sounder::io {
namespace {

/// Small enough to keep many cores busy on one block, and large enough to compress well.
constexpr Index kChunkCells = 1 << 18;

/// The chunk lengths. The axis that is cut is divided into nearly equal parts, so that the last
/// chunk needs little padding.
std::vector<Index> even_lengths(const Box& whole) {
  std::vector<Index> lengths(whole.size(), 1);
  Index room = kChunkCells;
  for (std::size_t d = whole.size(); d-- > 0 && room > 0; room /= whole[d].count) {
    const Index parts = (whole[d].count + room - 1) / room;
    lengths[d] = (whole[d].count + parts - 1) / parts;
  }
  return lengths;
}

Index cells_of_chunk(const std::vector<Index>& lengths) {
  Index cells = 1;
  for (const Index length : lengths) cells *= length;
  return cells;
}

/// `count` values, and zeros up to `padded`.
std::vector<std::byte> shuffled_and_deflated(const std::byte* values, Index count, Index padded,
                                             Index size) {
  std::vector<std::byte> shuffled(padded * size);
  for (Index byte = 0; byte < size; ++byte) {
    std::byte* to = &shuffled[byte * padded];
    for (Index i = 0; i < count; ++i) to[i] = values[i * size + byte];
  }
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> tool(
      libdeflate_alloc_compressor(Deflater::kLevel), libdeflate_free_compressor);
  if (!tool) throw std::bad_alloc();
  std::vector<std::byte> bytes(libdeflate_zlib_compress_bound(tool.get(), shuffled.size()));
  bytes.resize(libdeflate_zlib_compress(tool.get(), shuffled.data(), shuffled.size(), bytes.data(),
                                        bytes.size()));
  return bytes;
}

}  // namespace

Deflater::Deflater(const Box& whole, Index value_size, bool deflates, Store store)
    : value_size_(value_size),
      deflates_(deflates),
      store_(std::move(store)),
      lengths_(even_lengths(whole)),
      chunks_(split_box(whole, cells_of_chunk(lengths_))) {}

void Deflater::add(const void* values, Index count) {
  const auto* from = static_cast<const std::byte*>(values);
  const std::byte* end = from + count * value_size_;
  std::vector<Chunk> chunks;
  std::vector<const std::byte*> starts;
  for (; next_ < chunks_.size(); ++next_) {
    const bool is_begun = chunks.empty() && !begun_.empty();
    const Index lacking =
        cell_count(chunks_[next_]) * value_size_ - (is_begun ? std::ssize(begun_) : 0);
    if (lacking > end - from) break;
    if (is_begun) begun_.insert(begun_.end(), from, from + lacking);
    chunks.push_back({chunks_[next_]});
    starts.push_back(is_begun ? begun_.data() : from);
    from += lacking;
  }
  tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t n) {
    const Index own = cell_count(chunks[n].cells);
    std::vector<std::byte>& bytes = chunks[n].bytes;
    if (deflates_) {
      bytes = shuffled_and_deflated(starts[n], own, cells_of_chunk(lengths_), value_size_);
      return;
    }
    bytes.assign(starts[n], starts[n] + own * value_size_);
    bytes.resize(cells_of_chunk(lengths_) * value_size_);
  });
  if (!chunks.empty()) {
    store_(chunks);
    begun_.clear();
  }
  begun_.insert(begun_.end(), from, end);
}

}  // namespace sounder::io
