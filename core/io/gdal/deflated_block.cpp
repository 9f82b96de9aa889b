#include "core/io/gdal/deflated_block.h"

#include <libdeflate.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/error.h"

namespace sounder::gdal {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Calls `body` with an unsigned integer of that many bytes, as a tag.
template <class Body>
void with_word(Index size, Body body) {
  if (size == 1) return body(std::uint8_t{});
  if (size == 2) return body(std::uint16_t{});
  if (size == 4) return body(std::uint32_t{});
  body(std::uint64_t{});
}

std::shared_ptr<std::byte[]> inflated(std::span<const std::byte> stored, std::size_t least,
                                      std::size_t usual) {
  // Some writers fill the only strip of a small image up to their usual height.
  const std::size_t most = std::max<std::size_t>(4 * usual, 1 << 24);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> tool(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!tool) throw std::bad_alloc();
  for (const std::size_t room : {usual, most}) {
    auto values = tile_buffer(room);
    std::size_t size = 0;
    const libdeflate_result result = libdeflate_zlib_decompress(
        tool.get(), stored.data(), stored.size(), values.get(), room, &size);
    if (result == LIBDEFLATE_SUCCESS && size >= least) return values;
    if (result != LIBDEFLATE_INSUFFICIENT_SPACE) break;
  }
  throw DataError("a compressed tile or strip is damaged");
}

/// Turns differences from the value `step` places before into values.
template <class Word>
void accumulate(Word* row, Index count, Index step) {
  if (step > 1) {
    for (Index i = step; i < count; ++i) row[i] += row[i - step];
    return;
  }
  Word sum = 0;
  for (Index i = 0; i < count; ++i) row[i] = sum += row[i];
}

/// The row holds the highest byte of every float, then the next of every float, and so on.
template <class Word>
void join_bytes(Word* row, Index count, std::vector<std::uint8_t>& spare) {
  spare.resize(count * sizeof(Word));
  std::memcpy(spare.data(), row, spare.size());
  const std::uint8_t* __restrict bytes = spare.data();
  for (Index i = 0; i < count; ++i) {
    Word word = 0;
    for (std::size_t b = 0; b < sizeof(Word); ++b) word = word << 8 | bytes[b * count + i];
    row[i] = word;
  }
}

}  // namespace

std::shared_ptr<std::byte[]> tile_buffer(std::size_t bytes) {
  if (bytes < (4 << 20)) return std::make_unique_for_overwrite<std::byte[]>(bytes);
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  madvise(pages, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(pages), [bytes](std::byte* own) { munmap(own, bytes); }};
}

DeflatedBlock::DeflatedBlock(std::span<const std::byte> stored, const Shape& shape, Index rows,
                             Index columns)
    : shape_(shape), rows_(rows), columns_(columns) {
  const Index count = shape.columns * shape.bands;
  const Index row_bytes = count * shape.value_size;
  values_ = inflated(stored, rows * row_bytes, shape.rows * row_bytes);
  std::vector<std::uint8_t> spare;
  with_word(shape.value_size, [&]<class Word>(Word) {
    for (Index j = 0; j < rows; ++j) {
      auto* bytes = reinterpret_cast<std::uint8_t*>(&values_[j * row_bytes]);
      auto* row = reinterpret_cast<Word*>(bytes);
      if (shape.predictor == 3) {
        accumulate(bytes, row_bytes, shape.bands);
        join_bytes(row, count, spare);
        continue;
      }
      for (Index i = 0; shape.big_endian && i < count; ++i)
        std::reverse(bytes + i * sizeof(Word), bytes + (i + 1) * sizeof(Word));
      if (shape.predictor == 2) accumulate(row, count, shape.bands);
    }
  });
}

void DeflatedBlock::separate(std::span<const Index> bands,
                             std::span<std::byte* const> planes) const {
  // So many pixels stay in the first-level cache from one band to the next.
  constexpr Index kRun = 128;
  const Index step = shape_.bands;
  with_word(shape_.value_size, [&]<class Word>(Word) {
    for (Index j = 0; j < rows_; ++j) {
      const Word* row = reinterpret_cast<const Word*>(values_.get()) + j * shape_.columns * step;
      if (step == 1) {
        std::copy_n(row, columns_, reinterpret_cast<Word*>(planes[0]) + j * columns_);
        continue;
      }
      for (Index first = 0; first < columns_; first += kRun) {
        const Index count = std::min(kRun, columns_ - first);
        for (std::size_t b = 0; b < bands.size(); ++b) {
          const Word* __restrict from = row + first * step + bands[b];
          Word* __restrict to = reinterpret_cast<Word*>(planes[b]) + j * columns_ + first;
          for (Index i = 0; i < count; ++i) to[i] = from[i * step];
        }
      }
    }
  });
}

}  // namespace sounder::gdal
