#include "core/io/gdal/tile_cache.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "core/base/memory_plan.h"
#include "core/base/scratch_file.h"

namespace sounder::gdal {
namespace {

constexpr Index kSmallImagePixels = Index{1} << 24;

Range overlap(Range a, Range b) {
  const Index begin = std::max(a.begin, b.begin);
  return {begin, std::min(a.end(), b.end()) - begin};
}

}  // namespace

struct TileCache::Tile {
  struct Band {
    TilePlane values;
    /// In the temporary file.
    std::optional<std::uint64_t> offset;
    /// Cells that were read since the tile was last decompressed.
    Index taken = 0;
  };

  std::vector<Band> bands;
  Index plane_bytes = 0;
  bool is_busy = false;
  /// Of the cells that were last decompressed, how many have not been read.
  Index unused = 0;
  /// How many bands are in memory. While there are any, the tile has a `place` in `Memory::tiles`.
  Index held = 0;
  std::list<Tile*>::iterator place;
};

/// One temporary file serves all images, so that a series of files takes one descriptor.
struct TileCache::Disk {
  std::mutex mutex;
  CacheFile file;
};

/// What the tiles of all images hold.
struct TileCache::Memory {
  std::mutex mutex;
  std::condition_variable tile_ended;
  /// The least recently used first.
  std::list<Tile*> tiles;
  std::size_t bytes = 0;
  std::weak_ptr<Disk> disk;

  void drop(Tile& tile, Tile::Band& band) {
    if (!std::exchange(band.values, nullptr)) return;
    bytes -= tile.plane_bytes;
    if (--tile.held == 0) tiles.erase(tile.place);
  }

  void drop(Tile& tile) {
    for (Tile::Band& band : tile.bands) drop(tile, band);
  }

  void touch(const Tile& tile) {
    if (tile.held > 0) tiles.splice(tiles.end(), tiles, tile.place);
  }

  void keep(Tile& tile, Tile::Band& band, TilePlane values) {
    drop(tile, band);
    touch(tile);
    while (bytes + tile.plane_bytes > reader_cache_bytes()) {
      if (tiles.empty() || tiles.front() == &tile) return;
      drop(*tiles.front());
    }
    if (tile.held == 0) tile.place = tiles.insert(tiles.end(), &tile);
    ++tile.held;
    bytes += tile.plane_bytes;
    band.values = std::move(values);
  }
};

TileCache::Memory& TileCache::memory() {
  // Never destroyed, so that a field may outlive the other static objects.
  static auto* const all = new Memory;
  return *all;
}

TileCache::TileCache(const TileReader& reader, std::optional<Index> alpha)
    : reader_(reader), alpha_(alpha), wanted_(reader.storage().bands) {
  const Storage& storage = reader.storage();
  const Index pixels = storage.width * storage.height;
  keeps_all_ =
      storage.by_pixel && storage.bands > 1 && pixels <= kSmallImagePixels &&
      std::cmp_less_equal(pixels * storage.bands * reader.value_size(), reader_cache_bytes());
}

TileCache::~TileCache() {
  const std::scoped_lock lock(memory().mutex);
  for (const auto& [key, tile] : tiles_) memory().drop(*tile);
}

void TileCache::read(std::span<const Index> bands, Range rows, Range columns, const Visit& visit) {
  const Storage& storage = reader_.storage();
  // One pixel's spectrum doesn't tell which bands the tiles to come are read for.
  if (columns.count >= std::min(storage.block_columns, storage.width)) {
    const std::scoped_lock lock(memory().mutex);
    for (const Index band : bands) wanted_[band] = true;
  }
  std::vector<TileRequest> orders;
  const std::size_t together = storage.by_pixel ? bands.size() : 1;
  for (std::size_t b = 0; b < bands.size(); b += together) {
    for (Index row = rows.begin; row < rows.end(); row = orders.back().rows.end()) {
      for (Index column = columns.begin; column < columns.end();) {
        const Window tile = reader_.tile_at(bands[b], row, column);
        orders.push_back({tile, bands.subspan(b, together), overlap(tile.rows, rows),
                          overlap(tile.columns, columns)});
        column = tile.columns.end();
      }
    }
  }
  while (true) {
    std::vector<std::uint8_t> served(orders.size());
    const auto serve_one = [&](std::size_t n) { served[n] = serve(orders[n], visit); };
    if (storage.is_sequential) {
      for (std::size_t n = 0; n < orders.size(); ++n) serve_one(n);
    } else {
      tbb::parallel_for(std::size_t{0}, orders.size(), serve_one);
    }
    std::vector<TileRequest> left;
    for (std::size_t n = 0; n < orders.size(); ++n) {
      if (served[n] == 0) left.push_back(orders[n]);
    }
    if (left.empty()) return;
    orders = std::move(left);
    // Only this thread waits, so that oneTBB's are free for other work.
    std::unique_lock lock(memory().mutex);
    memory().tile_ended.wait(lock, [&] {
      const auto first = tiles_.find(orders.front().key());
      return first == tiles_.end() || !first->second->is_busy;
    });
  }
}

bool TileCache::serve(const TileRequest& order, const Visit& visit) {
  const Range all = order.tile.bands;
  const Index row_bytes = order.tile.columns.count * reader_.value_size();
  std::unique_lock lock(memory().mutex);
  std::shared_ptr<Tile>& known = tiles_[order.key()];
  if (!known) {
    known = std::make_shared<Tile>(
        Tile{std::vector<Tile::Band>(all.count), order.tile.rows.count * row_bytes});
  }
  const std::shared_ptr<Tile> tile = known;
  if (tile->is_busy) return false;
  std::vector<Tile::Band> found;
  for (const Index band : order.bands) found.push_back(tile->bands[band - all.begin]);

  if (std::ranges::all_of(found, [](const Tile::Band& own) { return own.values || own.offset; })) {
    settle(order, *tile);
    const std::shared_ptr<Disk> disk = disk_;
    lock.unlock();
    const Index skipped = (order.rows.begin - order.tile.rows.begin) * row_bytes;
    std::vector<std::byte> fetched;
    for (std::size_t n = 0; n < found.size(); ++n) {
      const auto& [values, offset, taken] = found[n];
      if (!values) {
        fetched.resize(order.rows.count * row_bytes);
        disk->file.read(offset.value_or(0) + skipped, fetched.data(), fetched.size());
      }
      visit(part_of(order, order.bands[n], values ? values.get() + skipped : fetched.data()));
    }
    return true;
  }

  const bool again = tile->unused > 0;
  if (again && !disk_) {
    disk_ = memory().disk.lock();
    if (!disk_) memory().disk = disk_ = std::make_shared<Disk>();
  }
  std::vector<Index> bands;
  for (Index band = all.begin; band < all.end(); ++band) {
    const bool is_kept =
        (again || keeps_all_ || wanted_[band]) && !tile->bands[band - all.begin].offset;
    if (is_kept || std::ranges::binary_search(order.bands, band)) bands.push_back(band);
  }
  Disk* disk = again ? disk_.get() : nullptr;
  tile->is_busy = true;
  lock.unlock();
  std::exception_ptr error;
  try {
    decompress(order, *tile, bands, disk, visit);
  } catch (const std::exception&) {
    error = std::current_exception();
  }
  lock.lock();
  tile->is_busy = false;
  memory().tile_ended.notify_all();
  if (error) std::rethrow_exception(error);
  tile->unused = all.count * order.tile.rows.count * order.tile.columns.count;
  for (Tile::Band& band : tile->bands) band.taken = 0;
  settle(order, *tile);
  return true;
}

void TileCache::decompress(const TileRequest& order, Tile& tile, const std::vector<Index>& bands,
                           Disk* disk, const Visit& visit) {
  const Index skipped =
      (order.rows.begin - order.tile.rows.begin) * order.tile.columns.count * reader_.value_size();
  reader_.read(order.tile, bands, keeps_all_, [&](Index number, TilePlane values) {
    if (std::ranges::binary_search(order.bands, number))
      visit(part_of(order, number, values.get() + skipped));
    // No other thread touches the offsets of a busy tile.
    Tile::Band& band = tile.bands[number - order.tile.bands.begin];
    if (disk != nullptr && !band.offset) {
      const std::scoped_lock lock(disk->mutex);
      band.offset = disk->file.append(values.get(), tile.plane_bytes);
    }
    const std::scoped_lock lock(memory().mutex);
    band.offset ? memory().drop(tile, band) : memory().keep(tile, band, std::move(values));
  });
}

TileCache::Part TileCache::part_of(const TileRequest& order, Index band,
                                   const std::byte* first_row) const {
  const Index size = reader_.value_size();
  return {band, order.rows, order.columns,
          first_row + (order.columns.begin - order.tile.columns.begin) * size,
          order.tile.columns.count * size};
}

void TileCache::settle(const TileRequest& order, Tile& tile) {
  const Index cells = order.rows.count * order.columns.count;
  const Index plane = order.tile.rows.count * order.tile.columns.count;
  memory().touch(tile);
  // The alpha band goes last, since each of the others needs it.
  Tile::Band* alpha = nullptr;
  for (const Index number : order.bands) {
    Tile::Band& band = tile.bands[number - order.tile.bands.begin];
    tile.unused -= std::clamp<Index>(plane - band.taken, 0, cells);
    band.taken += cells;
    if (keeps_all_ || band.taken < plane) continue;
    if (number == alpha_) {
      alpha = &band;
    } else {
      memory().drop(tile, band);
    }
  }
  if (alpha != nullptr && tile.held == 1) memory().drop(tile, *alpha);
  if (tile.unused == 0 && tile.held == 0 && !tile.bands[0].offset) tiles_.erase(order.key());
}

}  // namespace sounder::gdal
