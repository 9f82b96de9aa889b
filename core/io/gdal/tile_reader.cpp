#include "core/io/gdal/tile_reader.h"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <list>
#include <mutex>

#include "core/base/error.h"
#include "core/base/memory_plan.h"
#include "core/io/gdal/deflated_block.h"
#include "core/io/gdal/loader.h"

namespace sounder::gdal {
namespace {

/// Blocks are joined to tiles of this many pixels, if those stay within that many bytes.
constexpr Index kUsualTilePixels = 1 << 15;
constexpr Index kSmallTileBytes = 4 << 20;

/// Open files that no thread is using. A reader takes one out, so several threads decompress one
/// file at once, and a series of any length holds few descriptors.
class IdleRasters {
 public:
  std::unique_ptr<Raster> take(const TileReader* owner) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(idle_, owner, &Entry::first);
    if (found == idle_.end()) return nullptr;
    std::unique_ptr<Raster> raster = std::move(found->second);
    idle_.erase(found);
    return raster;
  }

  void give_back(const TileReader* owner, std::unique_ptr<Raster> raster) {
    const std::scoped_lock lock(mutex_);
    idle_.emplace_front(owner, std::move(raster));
    if (idle_.size() > kMost) idle_.pop_back();
  }

  void forget(const TileReader* owner) {
    const std::scoped_lock lock(mutex_);
    idle_.remove_if([&](const Entry& entry) { return entry.first == owner; });
  }

 private:
  static constexpr std::size_t kMost = 16;
  using Entry = std::pair<const TileReader*, std::unique_ptr<Raster>>;

  std::mutex mutex_;
  /// The latest first.
  std::list<Entry> idle_;
};

IdleRasters& idle_rasters() {
  // Never destroyed, as GDAL's own state may be gone by then.
  static auto* const rasters = new IdleRasters;
  return *rasters;
}

/// Memory for decompressing one tile. It waits while other tiles take all that readers may have.
class MemoryReservation {
 public:
  explicit MemoryReservation(std::size_t bytes) : bytes_(bytes) {
    std::unique_lock lock(mutex);
    freed.wait(lock, [&] { return used == 0 || used + bytes <= reader_cache_bytes(); });
    used += bytes;
  }
  ~MemoryReservation() {
    const std::scoped_lock lock(mutex);
    used -= bytes_;
    freed.notify_all();
  }
  MemoryReservation(const MemoryReservation&) = delete;
  MemoryReservation& operator=(const MemoryReservation&) = delete;

 private:
  static inline std::mutex mutex;
  static inline std::condition_variable freed;
  static inline std::size_t used = 0;

  std::size_t bytes_;
};

}  // namespace

/// An open file for one thread. It is closed unless it is given back, as after an error.
class TileReader::Lease {
 public:
  explicit Lease(const TileReader& owner) : owner_(owner), raster_(idle_rasters().take(&owner)) {
    if (raster_) return;
    const Plugin& plugin = require_plugin(owner.file_.path);
    raster_ = owner.overview_ ? plugin.open_overview(owner.name_, *owner.overview_)
                              : plugin.open(owner.name_);
  }

  Raster* operator->() const { return raster_.get(); }
  void give_back() { idle_rasters().give_back(&owner_, std::move(raster_)); }

 private:
  const TileReader& owner_;
  std::unique_ptr<Raster> raster_;
};

TileReader::TileReader(io::KnownFile file, std::string name, std::optional<int> overview,
                       Index value_size)
    : file_(std::move(file)), name_(std::move(name)), overview_(overview), value_size_(value_size) {
  big_endian_ = io::InputFile(file_).head(2) == "MM";
  Lease raster(*this);
  storage_ = raster->storage();
  raster.give_back();
  // An overview may lie in a file of its own, and a member of an archive isn't that file.
  if (overview_ || name_ != file_.location ||
      storage_.deflate_predictor > (value_size >= 4 ? 3 : 2))
    storage_.deflate_predictor.reset();
  const Index pixel_bytes = value_size * (storage_.by_pixel ? storage_.bands : 1);
  const Index pixels = std::min(kUsualTilePixels, kSmallTileBytes / pixel_bytes);
  tile_rows_ = storage_.block_rows *
               std::max<Index>(1, pixels / (storage_.block_rows * storage_.block_columns));
}

TileReader::~TileReader() { idle_rasters().forget(this); }

Window TileReader::tile_at(Index band, Index row, Index column) const {
  const auto around = [](Index at, Index length, Index size) {
    const Index begin = at / length * length;
    return Range{begin, std::min(length, size - begin)};
  };
  return {storage_.by_pixel ? Range{0, storage_.bands} : Range{band, 1},
          around(row, tile_rows_, storage_.height),
          around(column, storage_.block_columns, storage_.width)};
}

void TileReader::read(const Window& tile, std::span<const Index> bands, bool together,
                      const Take& take) const {
  const Index bytes = tile.bands.count * tile_rows_ * storage_.block_columns * value_size_;
  const MemoryReservation room(2 * bytes);
  if (const std::vector<Range> places = deflated_blocks(tile); !places.empty())
    return inflate(tile, places, bands, together, take);

  const Range hull{bands.front(), bands.back() - bands.front() + 1};
  const Index plane_bytes = tile.rows.count * tile.columns.count * value_size_;
  const TilePlane all = tile_buffer(hull.count * plane_bytes);
  {
    Lease raster(*this);
    raster->read({hull, tile.rows, tile.columns}, all.get());
    // An open file keeps its last block, both compressed and not.
    if (bytes <= kSmallTileBytes || storage_.is_sequential) raster.give_back();
  }
  if (hull.count == 1) return take(hull.begin, all);
  for (const Index band : bands) {
    const TilePlane plane = tile_buffer(plane_bytes);
    std::memcpy(plane.get(), all.get() + (band - hull.begin) * plane_bytes, plane_bytes);
    take(band, plane);
  }
}

std::vector<Range> TileReader::deflated_blocks(const Window& tile) const {
  if (!storage_.deflate_predictor) return {};
  std::vector<Range> places;
  Lease raster(*this);
  for (Index row = tile.rows.begin; row < tile.rows.end(); row += storage_.block_rows) {
    const std::optional<Range> place = raster->block_bytes(
        tile.bands.begin, row / storage_.block_rows, tile.columns.begin / storage_.block_columns);
    if (!place) {
      places.clear();
      break;
    }
    places.push_back(*place);
  }
  raster.give_back();
  return places;
}

void TileReader::inflate(const Window& tile, const std::vector<Range>& places,
                         std::span<const Index> bands, bool together, const Take& take) const {
  const io::InputFile input(file_);
  const DeflatedBlock::Shape shape{storage_.block_rows,
                                   storage_.block_columns,
                                   tile.bands.count,
                                   value_size_,
                                   storage_.deflate_predictor.value_or(1),
                                   big_endian_};
  std::vector<DeflatedBlock> blocks;
  for (const Range& place : places) {
    if (place.count > static_cast<Index>(input.size()) - place.begin)
      throw DataError("a tile or strip lies beyond the end of the file");
    const auto stored = tile_buffer(place.count);
    input.read(place.begin, stored.get(), place.count);
    const Index rows = std::min(shape.rows, tile.rows.count - std::ssize(blocks) * shape.rows);
    blocks.emplace_back(std::span(stored.get(), place.count), shape, rows, tile.columns.count);
  }
  // A few bands at a time, so that those that aren't kept take little memory.
  const std::size_t group = 128 / value_size_;
  const Index row_bytes = tile.columns.count * value_size_;
  const Index plane_bytes = tile.rows.count * row_bytes;
  const TilePlane all = together ? tile_buffer(bands.size() * plane_bytes) : nullptr;
  for (std::size_t first = 0; first < bands.size(); first += group) {
    std::vector<Index> numbers;
    std::vector<TilePlane> planes;
    std::vector<std::byte*> rows;
    for (std::size_t n = first; n < std::min(first + group, bands.size()); ++n) {
      numbers.push_back(bands[n] - tile.bands.begin);
      planes.push_back(all ? TilePlane(all, all.get() + n * plane_bytes)
                           : tile_buffer(plane_bytes));
      rows.push_back(planes.back().get());
    }
    for (const DeflatedBlock& block : blocks) {
      block.separate(numbers, rows);
      if (&block == &blocks.back()) break;
      for (std::byte*& row : rows) row += shape.rows * row_bytes;
    }
    for (std::size_t n = 0; n < planes.size(); ++n) take(bands[first + n], std::move(planes[n]));
  }
}

void TileReader::read_mask(const Window& window, std::uint8_t* out) const {
  Lease raster(*this);
  raster->read_mask(window, out);
  raster.give_back();
}

std::vector<std::array<Index, 2>> TileReader::overviews() const {
  Lease raster(*this);
  std::vector<std::array<Index, 2>> sizes = raster->overviews();
  raster.give_back();
  return sizes;
}

}  // namespace sounder::gdal
