#include "core/io/chunks/chunk_bytes.h"

#include <blosc.h>
#include <boost/crc.hpp>
#include <libdeflate.h>
#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

// Wide vectors make these loops much faster, but the program must start without them.
#if defined(__x86_64__) && !defined(__clang__)
#define SOUNDER_WIDE_LOOPS [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define SOUNDER_WIDE_LOOPS
#endif

namespace sounder::io {
namespace {

constexpr Index kChecksumBytes = 4;
/// No more than `add_words` can sum in 32 bits.
constexpr Index kSummedBytes = 8192;

/// HDF5's shuffle stores the first bytes of all values, then the second ones `pitch` further on.
template <int kSize>
void unshuffle_as(const std::byte* __restrict from, Index pitch, Index count,
                  std::byte* __restrict to) {
  for (Index i = 0; i < count; ++i) {
    for (int byte = 0; byte < kSize; ++byte) to[i * kSize + byte] = from[byte * pitch + i];
  }
}

SOUNDER_WIDE_LOOPS void unshuffle(const std::byte* from, Index pitch, Index count, Index size,
                                  std::byte* to) {
  if (size == 2) return unshuffle_as<2>(from, pitch, count, to);
  if (size == 4) return unshuffle_as<4>(from, pitch, count, to);
  unshuffle_as<8>(from, pitch, count, to);
}

/// Over big-endian words of 16 bits: their sum, and the sum of the running sums.
struct Fletcher {
  std::uint64_t sum = 0;
  std::uint64_t sums = 0;
};

/// Modulo 65535, but only 0 gives 0.
std::uint64_t folded(std::uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 65535 + 1; }

/// Adds up to kSummedBytes more bytes to the checksum. Only the last call may have an odd `count`.
SOUNDER_WIDE_LOOPS void add_words(Fletcher& own, const std::uint8_t* bytes, Index count) {
  constexpr Index kLanes = 32;
  std::array<std::uint32_t, kLanes> sum{};
  std::array<std::uint32_t, kLanes> sums{};
  const Index rounds = count / 2 / kLanes;
  for (Index round = 0; round < rounds; ++round, bytes += 2 * kLanes) {
#pragma GCC unroll 1
    for (Index lane = 0; lane < kLanes; ++lane) {
      sum[lane] += static_cast<std::uint16_t>(bytes[2 * lane] << 8 | bytes[2 * lane + 1]);
      sums[lane] += sum[lane];
    }
  }
  own.sums += rounds * kLanes * own.sum;
  for (Index lane = 0; lane < kLanes; ++lane) {
    own.sum += sum[lane];
    own.sums += kLanes * sums[lane] - lane * sum[lane];
  }
  for (Index left = count - rounds * kLanes * 2; left > 0; left -= 2, bytes += 2) {
    own.sum += bytes[0] << 8 | (left > 1 ? bytes[1] : 0);
    own.sums += own.sum;
  }
  own = {folded(own.sum), folded(own.sums)};
}

std::uint32_t little_endian_word(const std::byte* bytes) {
  std::uint32_t word = 0;
  for (int n = 4; n-- > 0;) word = word << 8 | static_cast<std::uint32_t>(bytes[n]);
  return word;
}

/// Decompresses into `to` and returns the size; none if the data are damaged or exceed `most`
/// bytes.
std::optional<Index> decompressed(Filter filter, const std::byte* from, Index size, std::byte* to,
                                  Index most) {
  std::size_t written = 0;
  if (filter == Filter::zstandard) {
    written = ZSTD_decompress(to, most, from, size);
    return ZSTD_isError(written) != 0 ? std::nullopt : std::optional<Index>(written);
  }
  if (filter == Filter::blosc || filter == Filter::lz4) {
    if (size < 4 || std::max(size, most) > INT32_MAX ||
        (filter == Filter::blosc && blosc_cbuffer_validate(from, size, &written) != 0))
      return std::nullopt;
    const int count = filter == Filter::blosc
                          ? blosc_decompress_ctx(from, to, most, 1)
                          : LZ4_decompress_safe(reinterpret_cast<const char*>(from) + 4,
                                                reinterpret_cast<char*>(to),
                                                static_cast<int>(size - 4), static_cast<int>(most));
    return count < 0 ? std::nullopt : std::optional<Index>(count);
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> tool(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!tool) throw std::bad_alloc();
  const auto inflate =
      filter == Filter::gzip ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
  const bool is_sound = inflate(tool.get(), from, size, to, most, &written) == LIBDEFLATE_SUCCESS;
  return is_sound ? std::optional<Index>(written) : std::nullopt;
}

}  // namespace

ChunkBytes ChunkBytes::repeating(const void* value, Index size, Index value_size) {
  ChunkBytes own(value_size, value_size);
  std::memcpy(own.data(), value, value_size);
  own.size_ = size;
  own.repeats_ = true;
  return own;
}

ChunkBytes::ChunkBytes(Index size, Index value_size)
    : bytes_(std::make_unique_for_overwrite<std::byte[]>(size)),
      size_(size),
      value_size_(value_size) {}

bool ChunkBytes::undo(Filter filter, Index most) {
  if (filter == Filter::fletcher32) return verify_fletcher();
  if (filter == Filter::crc32c) return verify_crc();
  if (filter != Filter::shuffle) return decompress(filter, most + kChecksumBytes);
  if (value_size_ > 1) pitch_ = size_ / value_size_;
  return true;
}

void ChunkBytes::copy(Index first, Index count, std::byte* to) const {
  if (repeats_) {
    for (Index n = 0; n < count; ++n) std::memcpy(to + n * value_size_, data(), value_size_);
    return;
  }
  if (pitch_ > 0) return unshuffle(data() + first, pitch_, count, value_size_, to);
  std::memcpy(to, data() + first * value_size_, count * value_size_);
}

bool ChunkBytes::decompress(Filter filter, Index most) {
  ChunkBytes plain(most, value_size_);
  const std::optional<Index> size = decompressed(filter, data(), size_, plain.data(), most);
  if (!size) return false;
  plain.size_ = *size;
  *this = std::move(plain);
  return true;
}

bool ChunkBytes::verify_crc() {
  if (size_ < kChecksumBytes) return false;
  size_ -= kChecksumBytes;
  const auto own = boost::crc<32, 0x1edc6f41, 0xffffffff, 0xffffffff, true, true>(data(), size_);
  return own == little_endian_word(data() + size_);
}

/// netcdf-c appends the checksum before it shuffles, and h5py after it compresses.
bool ChunkBytes::verify_fletcher() {
  if (size_ < kChecksumBytes || (pitch_ > 0 && (size_ - kChecksumBytes) % value_size_ != 0))
    return false;
  size_ -= kChecksumBytes;
  std::array<std::byte, kSummedBytes> gathered;
  const auto plain = [&](Index at, Index count) {
    // Bytes that make no whole value aren't shuffled.
    const bool is_shuffled = pitch_ > 0 && count >= value_size_;
    if (is_shuffled) copy(at / value_size_, count / value_size_, gathered.data());
    return reinterpret_cast<const std::uint8_t*>(is_shuffled ? gathered.data() : data() + at);
  };
  Fletcher own;
  for (Index at = 0; at < size_; at += kSummedBytes) {
    const Index count = std::min(kSummedBytes, size_ - at);
    add_words(own, plain(at, count), count);
  }
  const std::uint8_t* stated = plain(size_, kChecksumBytes);
  const auto matches = [&](int low, int high) {
    return own.sum == stated[low] + 256U * stated[high] &&
           own.sums == stated[2 + low] + 256U * stated[2 + high];
  };
  // HDF5 before 1.6.3 swapped the bytes of each sum.
  return matches(0, 1) || matches(1, 0);
}

}  // namespace sounder::io
