#include "core/io/netcdf/inflater.h"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <cstring>
#include <list>
#include <map>

#include "core/base/memory_plan.h"
#include "core/io/netcdf/library.h"

namespace sounder::netcdf {
namespace {

/// What a chunk costs at least, with its bookkeeping.
constexpr Index kLeastBytes = 4096;
/// So many values stay in the fastest cache between being gathered and decoded.
constexpr Index kDecodedAtOnce = 2048;
/// A profile takes fewer of a plane's cells. It is read again only if the user asks for another.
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
  /// Those outside a run, fastest first.
  std::vector<Step> axes_;
};

}  // namespace

struct Inflater::Chunk {
  enum class State : std::uint8_t { stored, inflated, damaged };

  Box cells;
  std::mutex mutex;
  State state = State::stored;
  StoredChunk stored;
  ChunkBytes values;
};

/// The cells that a read takes of one chunk, which is in memory or in the spool.
struct Inflater::Part {
  Box cells;
  /// All of the chunk, also beyond the variable.
  Box chunk;
  std::shared_ptr<Chunk> in_memory;
  std::optional<std::uint64_t> spooled;
  bool to_be_spooled = false;
};

/// The chunks that all variables keep, under the netcdf-c lock.
struct Inflater::Shelf {
  /// With the offset of the chunk's first cell.
  using Key = std::pair<const Inflater*, Index>;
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

  /// The last used comes last.
  std::list<Entry> entries;
  std::map<Key, Place> places;
  Index bytes = 0;
};

/// Never destroyed, since a static data set may outlive it otherwise.
Inflater::Shelf& Inflater::shelf() {
  static Shelf& instance = *new Shelf;
  return instance;
}

Index Inflater::inflations() { return inflation_count; }

Inflater::Inflater(const Handle& handle, Variable variable, Packing packing)
    : handle_(handle), variable_(std::move(variable)), packing_(std::move(packing)) {
  variable_.decoder.swap = packing_.swapped;
}

Inflater::~Inflater() {
  const auto lock = lock_netcdf();
  auto& places = shelf().places;
  for (auto own = places.lower_bound({this, 0}); own != places.end() && own->first.first == this;)
    shelf().drop((own++)->second);
}

Chunking Inflater::chunking() const {
  const Chunks& chunks = variable_.chunks;
  const auto cores = static_cast<Index>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  // Each reader holds a chunk and its compressed bytes.
  const Index readers = std::clamp<Index>(budget() / 2 / chunks.bytes(), 1, cores);
  Chunking own{chunks.lengths, needs_library() ? 1 : static_cast<int>(readers)};
  for (std::size_t d = 0; d < own.lengths.size(); ++d)
    own.lengths[d] = std::clamp<Index>(chunks.whole[d].count, 1, own.lengths[d]);
  return own;
}

void Inflater::refuse(const Box& chunk, std::string_view fault) const {
  std::vector<Index> corner;
  for (const Range& range : chunk) corner.push_back(range.begin);
  io::refuse(handle_.file().path, fmt::format("can't read {}: its chunk at [{}] {}", variable_.name,
                                              fmt::join(corner, ", "), fault));
}

std::shared_ptr<Inflater::Chunk> Inflater::load(const StoredChunks& file, const Box& cells) const {
  auto chunk = std::make_shared<Chunk>();
  chunk->cells = cells;
  if (auto stored = needs_library() ? std::nullopt
                                    : file.find(variable_.chunks, cells, packing_.addressable)) {
    chunk->stored = std::move(*stored);
    return chunk;
  }
  std::optional<ChunkBytes> values = file.values(variable_.chunks, cells);
  if (!values)
    refuse(cells, needs_library() ? "is damaged, or needs a filter that HDF5 lacks" : "is damaged");
  ++inflation_count;
  chunk->values = std::move(*values);
  chunk->state = Chunk::State::inflated;
  return chunk;
}

std::vector<Inflater::Part> Inflater::fetch(const Box& box, const Box& numbers) const {
  const Chunks& chunks = variable_.chunks;
  const std::vector<Chunks::Overlap> overlaps = chunks.overlaps(box, numbers);
  const auto lock = lock_netcdf();
  std::optional<StoredChunks> file;
  std::vector<Part> parts;
  for (const auto& [cells, wanted] : overlaps) {
    Part& part = parts.emplace_back(Part{wanted, cells});
    for (std::size_t d = 0; d < cells.size(); ++d) part.chunk[d].count = chunks.lengths[d];
    const Shelf::Key key(this, offset_in(chunks.whole, cells));
    if (const auto kept = shelf().places.find(key); kept != shelf().places.end()) {
      part.in_memory = shelf().take(kept->second, cell_count(wanted));
      continue;
    }
    part.spooled = spool_.find(key.second);
    if (part.spooled) continue;
    if (!file) {
      handle_.group("/");  // Opens the file, if it isn't open.
      file.emplace(handle_.file().location, variable_.stored_name);
    }
    part.in_memory = load(*file, cells);
    const Index left = cell_count(cells) - cell_count(wanted);
    part.to_be_spooled = left > 3 * cell_count(wanted) && plane_cells(box) >= kLeastSpooledPlane &&
                         spool_.note(key.second);
    if (left > 0) shelf().add({key, part.in_memory, left, std::max(chunks.bytes(), kLeastBytes)});
  }
  return parts;
}

const ChunkBytes& Inflater::inflated(Chunk& chunk, const io::InputFile& file) const {
  const std::lock_guard lock(chunk.mutex);
  if (chunk.state == Chunk::State::stored && packing_.filters) {
    const Chunks& chunks = variable_.chunks;
    StoredChunk& stored = chunk.stored;
    const std::uint64_t address = stored.address.value_or(0);
    bool is_sound = address < file.size() && address + stored.size <= file.size();
    if (is_sound && stored.address) {
      stored.bytes = ChunkBytes(stored.size, chunks.value_size);
      file.read(address, stored.bytes.data(), stored.size);
    }
    // If memory runs out meanwhile, the filters that were undone aren't undone again.
    stored.address.reset();
    for (std::size_t n = packing_.filters->size(); is_sound && n-- > 0; stored.skipped |= 1U << n) {
      if ((stored.skipped >> n & 1) == 0)
        is_sound = stored.bytes.undo((*packing_.filters)[n], chunks.bytes());
    }
    ++inflation_count;
    chunk.values = std::move(stored.bytes);
    is_sound = is_sound && chunk.values.size() == chunks.bytes();
    chunk.state = is_sound ? Chunk::State::inflated : Chunk::State::damaged;
  }
  if (chunk.state == Chunk::State::damaged) refuse(chunk.cells, "is damaged");
  return chunk.values;
}

void Inflater::place(const ChunkBytes& values, Index first, const Box& chunk, const Box& cells,
                     const Box& box, std::byte* out) const {
  const Index stored_size = variable_.chunks.value_size;
  const auto size = static_cast<Index>(size_of(variable_.decoder.precision()));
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
      if (count == batch) return variable_.decoder.decode(stored.data(), stored_size, batch, own);
      if (done == 0) variable_.decoder.decode(stored.data(), stored_size, batch, decoded.data());
      std::memcpy(own, &decoded[done * size], count * size);
    });
  }
}

void Inflater::place_spooled(std::uint64_t offset, const Box& chunk, const Box& cells,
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
  const Index size = variable_.chunks.value_size;
  const ChunkBytes values(span * size, size);
  spool_.read(offset + first * size, values.data(), values.size());
  place(values, first, chunk, cells, box, out);
}

void Inflater::read(const Box& box, void* out) const {
  const Chunks& chunks = variable_.chunks;
  const io::InputFile file(handle_.file());
  const auto take = [&](Part part) {
    auto* cells = static_cast<std::byte*>(out);
    if (part.spooled) return place_spooled(*part.spooled, part.chunk, part.cells, box, cells);
    const ChunkBytes& values = inflated(*part.in_memory, file);
    place(values, 0, part.chunk, part.cells, box, cells);
    if (part.to_be_spooled)
      spool_.put(offset_in(chunks.whole, part.chunk), values, chunks.value_size);
  };
  const Index batch = std::max<Index>(1, budget() / 4 / std::max(chunks.bytes(), kLeastBytes));
  for (const Box& numbers : split_box(chunks.numbers(box), batch)) {
    std::vector<Part> parts = fetch(box, numbers);
    // The caller may hold a lock, and so must not take up other work while it waits.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(std::size_t{0}, parts.size(),
                        [&](std::size_t n) { take(std::move(parts[n])); });
    });
  }
}

}  // namespace sounder::netcdf
