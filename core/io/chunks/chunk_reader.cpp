#include "core/io/chunks/chunk_reader.h"

#include <fmt/ranges.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstring>
#include <list>
#include <map>

#include "core/base/error.h"
#include "core/base/memory_plan.h"
#include "core/io/raw/input_file.h"

namespace sounder::io {
namespace {

/// What a chunk costs at least, with its bookkeeping.
constexpr Index kLeastBytes = 4096;
/// So many values stay in the fastest cache between being gathered and decoded.
constexpr Index kDecodedAtOnce = 2048;
/// Reads with fewer cells than this in a plane, such as profiles, don't send chunks to the spool,
/// since they are repeated only if the user asks for another.
constexpr Index kLeastSpooledPlane = 16;

std::atomic<Index> inflation_count{0};

Index budget() { return static_cast<Index>(reader_cache_bytes()); }

/// Goes through the cells of a box in stored order, in runs that lie side by side in a larger box.
class RunWalk {
 public:
  RunWalk(const Box& cells, const Box& within) : offset_(offset_in(within, cells)) {
    Index stride = 1;
    for (std::size_t d = cells.size(); d-- > 0; stride *= within[d].count) {
      if (stride == length_) {
        length_ *= cells[d].count;
      } else if (cells[d].count > 1) {
        axes_.push_back({cells[d].count, stride});
      }
    }
  }

  /// Calls `visit(offset, done, count)` for the runs of the next `cells` cells.
  template <class Visit>
  void take(Index cells, Visit visit) {
    for (Index done = 0; done < cells;) {
      const Index count = std::min(cells - done, length_ - taken_);
      visit(offset_ + taken_, done, count);
      done += count;
      taken_ += count;
      if (taken_ == length_) next_run();
    }
  }

 private:
  struct Step {
    Index count;
    Index stride;
    Index index = 0;
  };

  void next_run() {
    taken_ = 0;
    for (Step& axis : axes_) {
      offset_ += axis.stride;
      if (++axis.index < axis.count) return;
      offset_ -= axis.count * axis.stride;
      axis.index = 0;
    }
  }

  Index offset_;
  Index length_ = 1;
  Index taken_ = 0;
  /// The axes that aren't part of a contiguous run, fastest first.
  std::vector<Step> axes_;
};

class ChunkedField final : public Field, public Chunked {
 public:
  ChunkedField(FieldInfo info, std::unique_ptr<ChunkSource> source, Chunks chunks, Decoder decoder)
      : Field(std::move(info)), reader_(std::move(source), std::move(chunks), std::move(decoder)) {}

  void read(const Box& box, void* out) const override {
    if (cell_count(box) > 0) reader_.read(box, out);
  }
  Chunking chunking() const override { return reader_.chunking(); }

 private:
  ChunkReader reader_;
};

}  // namespace

struct ChunkReader::Chunk {
  /// The chunk's values. The first thread to call this inflates them, and the others wait.
  const ChunkBytes& inflated() {
    const std::scoped_lock lock(mutex);
    try {
      if (load) {
        values = load();
        ++inflation_count;
      }
    } catch (const DataError&) {
      fault = std::current_exception();
    }
    load = nullptr;
    if (fault) std::rethrow_exception(fault);
    return values;
  }

  std::mutex mutex;
  /// Empty once it has been called.
  ChunkSource::Load load;
  std::exception_ptr fault;
  ChunkBytes values;
};

/// The cells that a read takes of one chunk, which is in memory or in the spool.
struct ChunkReader::Part {
  Box cells;
  /// All of the chunk, also beyond the variable.
  Box chunk;
  std::shared_ptr<Chunk> in_memory;
  std::optional<std::uint64_t> spooled;
  bool to_be_spooled = false;
};

/// The chunks that all variables keep, under its mutex.
struct ChunkReader::Cache {
  /// The chunk's reader, and the offset of its first cell in the variable.
  using Key = std::pair<const ChunkReader*, Index>;
  struct Entry {
    Key key;
    std::shared_ptr<Chunk> chunk;
    Index cells_left;
    Index bytes;
  };
  using Place = std::list<Entry>::iterator;

  void add(Entry entry) {
    while (!entries.empty() && bytes + entry.bytes > budget()) drop(entries.begin());
    const auto place = entries.insert(entries.end(), std::move(entry));
    bytes += place->bytes;
    places[place->key] = place;
  }

  std::shared_ptr<Chunk> take(Place place, Index cells) {
    std::shared_ptr<Chunk> chunk = place->chunk;
    entries.splice(entries.end(), entries, place);
    place->cells_left -= cells;
    if (place->cells_left > 0) return chunk;
    place->key.first->spool_.forget(place->key.second);
    drop(place);
    return chunk;
  }

  void drop(Place place) {
    bytes -= place->bytes;
    places.erase(place->key);
    entries.erase(place);
  }

  std::mutex mutex;
  /// The last used comes last.
  std::list<Entry> entries;
  std::map<Key, Place> places;
  Index bytes = 0;
};

/// Never destroyed, since a static data set may outlive it otherwise.
ChunkReader::Cache& ChunkReader::cache() {
  static Cache& instance = *new Cache;
  return instance;
}

Index ChunkReader::inflations() { return inflation_count; }

ChunkReader::ChunkReader(std::unique_ptr<ChunkSource> source, Chunks chunks, Decoder decoder)
    : source_(std::move(source)), chunks_(std::move(chunks)), decoder_(std::move(decoder)) {}

ChunkReader::~ChunkReader() {
  const std::scoped_lock lock(cache().mutex);
  auto& places = cache().places;
  for (auto own = places.lower_bound({this, 0}); own != places.end() && own->first.first == this;)
    cache().drop((own++)->second);
}

Chunking ChunkReader::chunking() const {
  const auto cores = static_cast<Index>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  // Each reader holds a chunk and its compressed bytes.
  const Index readers = std::clamp<Index>(budget() / 2 / chunks_.bytes(), 1, cores);
  Chunking own{chunks_.lengths, source_->loads_in_parallel() ? static_cast<int>(readers) : 1};
  for (std::size_t d = 0; d < own.lengths.size(); ++d)
    own.lengths[d] = std::clamp<Index>(chunks_.whole[d].count, 1, own.lengths[d]);
  return own;
}

std::vector<ChunkReader::Part> ChunkReader::fetch(const Box& box, const Box& numbers) const {
  const std::scoped_lock one_thread(fetching_);
  std::vector<Part> parts;
  std::vector<Box> lacking;
  std::unique_lock lock(cache().mutex);
  for (const auto& [cells, wanted] : chunks_.overlaps(box, numbers)) {
    Part& part = parts.emplace_back(Part{wanted, cells});
    for (std::size_t d = 0; d < cells.size(); ++d) part.chunk[d].count = chunks_.lengths[d];
    const Cache::Key key(this, offset_in(chunks_.whole, cells));
    if (const auto kept = cache().places.find(key); kept != cache().places.end()) {
      part.in_memory = cache().take(kept->second, cell_count(wanted));
      continue;
    }
    part.spooled = spool_.find(key.second);
    if (!part.spooled) lacking.push_back(cells);
  }
  lock.unlock();
  std::vector<ChunkSource::Load> loads = source_->find(lacking);
  lock.lock();
  for (std::size_t n = 0; Part & part : parts) {
    if (part.in_memory || part.spooled) continue;
    part.in_memory = std::make_shared<Chunk>();
    part.in_memory->load = std::move(loads[n]);
    const Index left = cell_count(lacking[n++]) - cell_count(part.cells);
    const Cache::Key key(this, offset_in(chunks_.whole, part.chunk));
    part.to_be_spooled = left > 3 * cell_count(part.cells) &&
                         plane_cells(box) >= kLeastSpooledPlane && spool_.note(key.second);
    if (left > 0) cache().add({key, part.in_memory, left, std::max(chunks_.bytes(), kLeastBytes)});
  }
  return parts;
}

void ChunkReader::place(const ChunkBytes& values, Index first, const Box& chunk, const Box& cells,
                        const Box& box, std::byte* out) const {
  const Index stored_size = chunks_.value_size;
  const auto size = static_cast<Index>(size_of(decoder_.precision()));
  alignas(64) std::array<std::byte, kDecodedAtOnce * sizeof(double)> stored;
  alignas(64) std::array<std::byte, kDecodedAtOnce * sizeof(double)> decoded;
  RunWalk from(cells, chunk);
  RunWalk to(cells, box);
  for (Index left = cell_count(cells); left > 0; left -= kDecodedAtOnce) {
    const Index batch = std::min(left, kDecodedAtOnce);
    from.take(batch, [&](Index offset, Index done, Index count) {
      values.copy(offset - first, count, &stored[done * stored_size]);
    });
    to.take(batch, [&](Index offset, Index done, Index count) {
      std::byte* own = out + offset * size;
      if (count == batch) return decoder_.decode(stored.data(), stored_size, batch, own);
      if (done == 0) decoder_.decode(stored.data(), stored_size, batch, decoded.data());
      std::memcpy(own, &decoded[done * size], count * size);
    });
  }
}

void ChunkReader::place_spooled(std::uint64_t offset, const Box& chunk, const Box& cells,
                                const Box& box, std::byte* out) const {
  constexpr Index kCellsOfACall = 1 << 12;
  constexpr Index kMostCells = 1 << 18;
  Box last = cells;
  for (Range& range : last) range = {range.end() - 1, 1};
  const Index first = offset_in(chunk, cells);
  const Index span = offset_in(chunk, last) - first + 1;
  if (span > std::min(kMostCells, kCellsOfACall + 4 * cell_count(cells))) {
    for (const Box& half : split_box(cells, (cell_count(cells) + 1) / 2))
      place_spooled(offset, chunk, half, box, out);
    return;
  }
  const Index size = chunks_.value_size;
  const ChunkBytes values(span * size, size);
  spool_.read(offset + first * size, values.data(), values.size());
  place(values, first, chunk, cells, box, out);
}

void ChunkReader::read(const Box& box, void* out) const {
  const auto take = [&](Part part) {
    auto* cells = static_cast<std::byte*>(out);
    if (part.spooled) return place_spooled(*part.spooled, part.chunk, part.cells, box, cells);
    const ChunkBytes& values = part.in_memory->inflated();
    place(values, 0, part.chunk, part.cells, box, cells);
    if (part.to_be_spooled)
      spool_.put(offset_in(chunks_.whole, part.chunk), values, chunks_.value_size);
  };
  const Index batch = std::max<Index>(1, budget() / 4 / std::max(chunks_.bytes(), kLeastBytes));
  for (const Box& numbers : split_box(chunks_.numbers(box), batch)) {
    std::vector<Part> parts = fetch(box, numbers);
    // The caller may hold a lock, and so must not take up other work while it waits.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(std::size_t{0}, parts.size(),
                        [&](std::size_t n) { take(std::move(parts[n])); });
    });
  }
}

void refuse_chunk(std::string_view path, std::string_view variable, const Box& chunk,
                  std::string_view fault) {
  std::vector<Index> corner;
  for (const Range& range : chunk) corner.push_back(range.begin);
  refuse(path, fmt::format("can't read {}: its chunk at [{}] {}", variable, fmt::join(corner, ", "),
                           fault));
}

FieldPtr chunked_field(FieldInfo info, std::unique_ptr<ChunkSource> source, Chunks chunks,
                       Decoder decoder) {
  info.precision = decoder.precision();
  return std::make_shared<ChunkedField>(std::move(info), std::move(source), std::move(chunks),
                                        std::move(decoder));
}

}  // namespace sounder::io
