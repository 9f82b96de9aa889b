#include "core/io/zarr/array_chunks.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/io/raw/input_file.h"

namespace sounder::zarr {
namespace {

using io::ChunkBytes;

constexpr Index kMostTextBytes = 1 << 24;
constexpr std::size_t kMostIndexWords = 1 << 19;

float from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  const float size = exponent == 31  ? NAN
                     : exponent == 0 ? std::ldexp(fraction, -24)
                                     : std::ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

ChunkBytes widened(const ChunkBytes& halves, bool is_big_endian) {
  const Index count = halves.size() / 2;
  ChunkBytes floats(4 * count, 4);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(halves.data());
  for (Index n = 0; n < count; ++n, bytes += 2) {
    const float value =
        from_half(is_big_endian ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0]);
    std::memcpy(floats.data() + 4 * n, &value, 4);
  }
  return floats;
}

}  // namespace

ArrayChunks::ArrayChunks(std::shared_ptr<const Store> store, std::string prefix, std::string name,
                         Array array, io::Exact fill)
    : store_(std::move(store)),
      prefix_(std::move(prefix)),
      name_(std::move(name)),
      array_(std::move(array)),
      fill_(fill) {}

io::Chunks ArrayChunks::layout() const {
  io::Chunks chunks{{}, array_.lengths, array_.kind == Array::Kind::half ? 4 : array_.value_size};
  for (const Index size : array_.shape) chunks.whole.push_back({0, size});
  return chunks;
}

bool ArrayChunks::is_swapped() const {
  return array_.kind != Array::Kind::half &&
         array_.is_big_endian != (std::endian::native == std::endian::big);
}

void ArrayChunks::refuse(const Box& chunk, std::string_view fault) const {
  io::refuse_chunk(store_->path(), name_, chunk, fault);
}

std::vector<io::ChunkSource::Load> ArrayChunks::find(std::span<const Box> chunks) {
  if (!array_.problem.empty())
    io::refuse(store_->path(), fmt::format("can't read {}: {}", name_, array_.problem));
  std::vector<Load> loads;
  for (const Box& chunk : chunks) {
    std::vector<Index> numbers;
    for (std::size_t d = 0; d < chunk.size(); ++d)
      numbers.push_back(chunk[d].begin / array_.lengths[d]);
    loads.push_back(array_.shards ? find_in_shard(chunk)
                                  : [this, chunk, key = prefix_ + array_.key(numbers)] {
                                      return load(key, std::nullopt, chunk);
                                    });
  }
  return loads;
}

io::ChunkSource::Load ArrayChunks::find_in_shard(const Box& chunk) {
  const std::vector<Index>& lengths = array_.shards.value().lengths;
  std::vector<Index> numbers;
  std::size_t slot = 0;
  for (std::size_t d = 0; d < chunk.size(); ++d) {
    numbers.push_back(chunk[d].begin / lengths[d]);
    slot =
        slot * (lengths[d] / array_.lengths[d]) + chunk[d].begin % lengths[d] / array_.lengths[d];
  }
  const std::string key = prefix_ + array_.key(numbers);
  const std::vector<std::uint64_t>& index = index_of(key, chunk);
  if (index.empty() || (index[2 * slot] & index[2 * slot + 1]) == UINT64_MAX)
    return [this] { return unwritten(); };
  const auto bounded = [](std::uint64_t word) {
    return static_cast<Index>(std::min(word, UINT64_MAX >> 2));
  };
  const Range bytes{bounded(index[2 * slot]), bounded(index[2 * slot + 1])};
  return [=, this] { return load(key, bytes, chunk); };
}

const std::vector<std::uint64_t>& ArrayChunks::index_of(const std::string& shard,
                                                        const Box& chunk) {
  if (const auto known = indices_.find(shard); known != indices_.end()) return known->second;
  if (index_words_ > kMostIndexWords) {
    indices_.clear();
    index_words_ = 0;
  }
  const Array::Shards& shards = array_.shards.value();
  std::vector<std::uint64_t> index;
  if (const auto item = store_->find(shard)) {
    Index words = 2;
    for (std::size_t d = 0; d < chunk.size(); ++d) words *= shards.lengths[d] / array_.lengths[d];
    const Index size = 8 * words + (shards.index_has_checksum ? 4 : 0);
    if (size > item->size()) refuse(chunk, fmt::format("lies in {}, which is cut short", shard));
    ChunkBytes stored(size, 8);
    item->read({shards.index_is_first ? 0 : item->size() - size, size}, stored.data());
    if (shards.index_has_checksum && !stored.undo(io::Filter::crc32c, size))
      refuse(chunk, fmt::format("lies in {}, whose index is damaged", shard));
    index.resize(words);
    stored.copy(0, words, reinterpret_cast<std::byte*>(index.data()));
  }
  index_words_ += index.size() + 16;
  return indices_[shard] = std::move(index);
}

ChunkBytes ArrayChunks::unwritten() const {
  if (array_.kind > Array::Kind::half) return {};
  return io::with_stored_type(array_.type, [&]<class S>(S) {
    const bool fits = !io::is_integer(array_.type) || (fill_ >= std::numeric_limits<S>::lowest() &&
                                                       fill_ <= std::numeric_limits<S>::max());
    auto bytes = std::bit_cast<std::array<std::byte, sizeof(S)>>(static_cast<S>(fits ? fill_ : 0));
    if (is_swapped()) std::ranges::reverse(bytes);
    return ChunkBytes::repeating(bytes.data(), layout().bytes(), sizeof(S));
  });
}

ChunkBytes ArrayChunks::load(const std::string& key, std::optional<Range> bytes,
                             const Box& chunk) const {
  const auto item = store_->find(key);
  if (!item && bytes) refuse(chunk, fmt::format("lies in {}, which is gone", key));
  if (!item) return unwritten();
  const bool has_size = array_.kind != Array::Kind::utf8;
  const Index size =
      has_size ? io::Chunks{{}, array_.lengths, array_.value_size}.bytes() : kMostTextBytes;
  const Range part = bytes.value_or(Range{0, item->size()});
  // No codec makes a chunk much larger than it was.
  bool is_sound = part.end() <= item->size() && part.count <= size + size / 8 + 4096;
  ChunkBytes values(is_sound ? part.count : 0, array_.value_size);
  if (is_sound) item->read(part, values.data());
  for (std::size_t n = array_.filters.size(); is_sound && n-- > 0;)
    is_sound = values.undo(array_.filters[n], size);
  if (!is_sound || (has_size && values.size() != size))
    refuse(chunk, fmt::format("({}) is damaged, or doesn't hold the cells of its shape", key));
  if (has_size && !std::ranges::is_sorted(array_.order)) values = in_c_order(values);
  if (array_.kind == Array::Kind::half) return widened(values, array_.is_big_endian);
  return values;
}

ChunkBytes ArrayChunks::in_c_order(const ChunkBytes& stored) const {
  const std::size_t rank = array_.lengths.size();
  const Index size = array_.value_size;
  // For each axis in stored order: its length, and its stride in bytes in C order.
  std::vector<Index> counts(rank);
  std::vector<Index> strides(rank, size);
  for (std::size_t n = 0; n < rank; ++n) {
    counts[n] = array_.lengths[array_.order[n]];
    for (std::size_t d = array_.order[n] + 1; d < rank; ++d) strides[n] *= array_.lengths[d];
  }
  ChunkBytes turned(stored.size(), size);
  std::vector<std::byte> row(counts.back() * size);
  for (Index first = 0; first < stored.size() / size; first += counts.back()) {
    stored.copy(first, counts.back(), row.data());
    std::byte* to = turned.data();
    Index rest = first / counts.back();
    for (std::size_t n = rank - 1; n-- > 0; rest /= counts[n]) to += rest % counts[n] * strides[n];
    for (Index i = 0; i < counts.back(); ++i)
      std::memcpy(to + i * strides.back(), &row[i * size], size);
  }
  return turned;
}

}  // namespace sounder::zarr
